"""The bounded queues in front of the classifier, shared fairly between communities."""

import asyncio
import heapq
from collections import Counter, OrderedDict, deque
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

from bot.domain.message import CommunityId, Message
from bot.moderation.judge import is_long

# For each line, in characters; a message costs its text and a fixed overhead.
CAPACITY = 4_000_000
# A large batch costs the model little over half as much a message. One community gets only a share
# of it, since all the others wait for it.
_SHORT_BATCH, _SHARE = 100_000, 12_000
_LONG_BATCH = 2_000
_OVERHEAD = 150
# Few enough that live messages hardly wait behind those from history.
_LATE_AT_ONCE = 128


def _cost(message: Message) -> int:
    return _OVERHEAD + sum(len(part.text) for part in message.parts)


class Inbox:
    """Long messages have a line of their own, so that short ones never wait for them."""

    def __init__(self, capacity: int = CAPACITY) -> None:
        self.dropped_total = 0
        # Those that moderators have not been told of yet.
        self.dropped: Counter[CommunityId] = Counter()
        self._lines = {False: _Line(capacity, _SHORT_BATCH), True: _Line(capacity, _LONG_BATCH)}
        self._room_for_late = asyncio.Semaphore(_LATE_AT_ONCE)

    def __len__(self) -> int:
        """Those being judged included."""
        return sum(line.length + len(line.taken) for line in self._lines.values())

    def unfinished(self) -> Iterator[Message]:
        for line in self._lines.values():
            yield from line.taken
            for queue in line.queues.values():
                yield from queue

    def put(self, message: Message) -> None:
        for shed in self._lines[is_long(message)].put(message):
            self._release(shed)
            if shed.parts[0].source.is_in_message:
                self.count_dropped(shed.community)

    async def put_late(self, message: Message) -> None:
        """For a message from history, which can wait."""
        await self._room_for_late.acquire()
        self.put(message)

    def count_dropped(self, community: CommunityId) -> None:
        self.dropped[community] += 1
        self.dropped_total += 1

    @asynccontextmanager
    async def batch(self, *, long: bool) -> AsyncIterator[list[Message]]:
        """Wait for messages. They stay unfinished unless the block runs to its end."""
        line = self._lines[long]
        await line.take()
        yield line.taken
        for message in line.taken:
            self._release(message)
        line.taken = []

    def _release(self, message: Message) -> None:
        if message.sent_at:
            self._room_for_late.release()


class _Line:
    def __init__(self, capacity: int, batch: int) -> None:
        self.queues: OrderedDict[CommunityId, deque[Message]] = OrderedDict()
        self.length = 0
        self.taken: list[Message] = []
        self._capacity = capacity
        self._batch = batch
        self._loads: Counter[CommunityId] = Counter()
        self._load = 0
        self._filled = asyncio.Event()

    def put(self, message: Message) -> list[Message]:
        """When it is full, those with the most waiting lose their oldest, which are returned."""
        cost = _cost(message)
        self.queues.setdefault(message.community, deque()).append(message)
        self._loads[message.community] += cost
        self._load += cost
        self.length += 1
        self._filled.set()
        return self._shed() if self._load > self._capacity else []

    async def take(self) -> None:
        """One from each community in turn, up to a batch."""
        while not self.queues:
            self._filled.clear()
            await self._filled.wait()
        goal = self._load - self._batch
        given: Counter[CommunityId] = Counter()
        satisfied = 0
        while len(self.queues) > satisfied and self._load > goal:
            community = next(iter(self.queues))
            self.queues.move_to_end(community)
            if given[community] < _SHARE:
                self.taken.append(self._pop(community))
                given[community] += _cost(self.taken[-1])
                satisfied += given[community] >= _SHARE and community in self.queues

    def _shed(self) -> list[Message]:
        """A hundredth at a time, so that communities are not ranked again for every message."""
        ranking = [(-load, community) for community, load in self._loads.items()]
        heapq.heapify(ranking)
        shed = []
        while self._load > 0.99 * self._capacity:
            _, busiest = ranking[0]
            shed.append(self._pop(busiest))
            heapq.heapreplace(ranking, (-self._loads[busiest], busiest))
        return shed

    def _pop(self, community: CommunityId) -> Message:
        message = self.queues[community].popleft()
        cost = _cost(message)
        self._loads[community] -= cost
        self._load -= cost
        self.length -= 1
        if not self.queues[community]:
            del self.queues[community], self._loads[community]
        return message
