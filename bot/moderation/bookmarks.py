"""How far each channel has been dealt with, so that an adapter can fill a gap from history.

A bookmark never passes a message that is still to be judged, so a crash loses none. It may lag
behind, since the pipeline drops a message that it has judged before.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain

from bot.domain.message import CommunityId
from bot.moderation.communities import Communities
from bot.moderation.inbox import Inbox
from bot.store import bookmarks
from bot.store.bookmarks import EVERYWHERE
from bot.store.engine import Database


class Bookmarks:
    def __init__(self, db: Database, communities: Communities, inbox: Inbox) -> None:
        self._db = db
        self._communities = communities
        self._inbox = inbox
        self._unsaved: dict[CommunityId, dict[str, int]] = defaultdict(dict)
        self._held: list[tuple[CommunityId, int]] = []

    def move(self, community: CommunityId, marks: Mapping[str, int]) -> None:
        """All up to these has been submitted, is held, or is not to be judged."""
        unsaved = self._unsaved[community]
        for channel_id, position in marks.items():
            unsaved[channel_id] = max(position, unsaved.get(channel_id, 0))

    @contextmanager
    def hold(self, community: CommunityId, position: int) -> Iterator[None]:
        """For a message that is on its way to the inbox, while others may overtake it."""
        self._held.append((community, position))
        try:
            yield
        finally:
            self._held.remove((community, position))

    async def of(self, community: CommunityId) -> dict[str, int]:
        """By channel, with `EVERYWHERE` for those that have none further on."""
        unsaved = dict(self._unsaved.get(community, {}))
        async with self._db.read() as conn:
            saved = await bookmarks.of_community(conn, community)
        return saved | {id: max(position, saved.get(id, 0)) for id, position in unsaved.items()}

    async def start_at(self, community: CommunityId, position: int) -> None:
        """Nothing sent before this is ever read from history."""
        async with self._db.write([community]) as conn:
            await bookmarks.advance(conn, {community: {EVERYWHERE: position}})

    async def save(self) -> None:
        limits: dict[CommunityId, int] = {}
        waiting = ((m.community, m.position) for m in self._inbox.unfinished() if m.position)
        for community, position in chain(waiting, self._held):
            limits[community] = min(position - 1, limits.get(community, position))
        marks = {
            community: {id: min(at, limits.get(community, at)) for id, at in unsaved.items()}
            for community, unsaved in self._unsaved.items()
        }
        if known := {id: each for id, each in marks.items() if self._communities.get(id)}:
            async with self._db.write(known) as conn:
                await bookmarks.advance(conn, known)
        for community, saved in marks.items():
            if self._unsaved[community] == saved:
                del self._unsaved[community]
