"""The bounded queue in front of the classifier, shared fairly between communities."""

import asyncio
from collections import Counter, deque

from bot.domain.message import CommunityId, Message

# Both limits are in characters; a message costs its text and a fixed overhead.
CAPACITY = 4_000_000
_BATCH = 12_000
_OVERHEAD = 150


def _cost(message: Message) -> int:
    return _OVERHEAD + sum(len(part.text) for part in message.parts)


class Inbox:
    def __init__(self, capacity: int = CAPACITY) -> None:
        self.dropped_total = 0
        self._capacity = capacity
        self._queues: dict[CommunityId, deque[Message]] = {}
        self._loads: Counter[CommunityId] = Counter()
        self._load = 0
        self._filled = asyncio.Event()
        self._dropped: Counter[CommunityId] = Counter()

    def __len__(self) -> int:
        return sum(map(len, self._queues.values()))

    def put(self, message: Message) -> None:
        """When it is full, the community with the most waiting loses its oldest."""
        self._queues.setdefault(message.community, deque()).append(message)
        self._loads[message.community] += _cost(message)
        self._load += _cost(message)
        while self._load > self._capacity:
            [(busiest, _)] = self._loads.most_common(1)
            self._pop(busiest)
            self._dropped[busiest] += 1
            self.dropped_total += 1
        self._filled.set()

    async def take(self) -> list[Message]:
        """Wait for messages, and take one from each community in turn up to a batch."""
        while not self._queues:
            self._filled.clear()
            await self._filled.wait()
        batch: list[Message] = []
        room = _BATCH
        while self._queues and room > 0:
            batch.append(self._pop(next(iter(self._queues))))
            room -= _cost(batch[-1])
        return batch

    def take_dropped(self) -> Counter[CommunityId]:
        dropped, self._dropped = self._dropped, Counter()
        return dropped

    def _pop(self, community: CommunityId) -> Message:
        queue = self._queues.pop(community)
        message = queue.popleft()
        self._loads[community] -= _cost(message)
        self._load -= _cost(message)
        if queue:
            self._queues[community] = queue  # To the back of the line.
        else:
            del self._loads[community]
        return message
