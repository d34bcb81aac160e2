"""The communities that have been set up, held in memory, and every change to their settings."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from bot import clock
from bot.domain.community import Change, Community
from bot.domain.message import CommunityId, Person, Place
from bot.domain.settings import Settings
from bot.domain.step import Announcement
from bot.errors import UserError
from bot.moderation import steps
from bot.store import actions, communities
from bot.store.engine import Database, Unavailable

# Time for an admin to undo a mistaken kick before the server's data goes.
LEAVING_GRACE = timedelta(hours=24)
POLL_SECONDS = 1.0


class Communities:
    def __init__(self, db: Database, wake_worker: Callable[[], None]) -> None:
        self._db = db
        self._wake_worker = wake_worker
        self._known: dict[CommunityId, Community] = {}
        self._known_up_to: datetime | None = None
        # Or a refresh could put back what a change has just replaced.
        self._turn = asyncio.Lock()

    async def load(self) -> None:
        """Take in all that has changed, in any process, since the last call."""
        async with self._turn, self._db.read() as conn:
            latest = await communities.last_change(conn)
            if latest != self._known_up_to:
                changed = await communities.load_all(conn, changed_after=self._known_up_to)
                self._known |= {each.id: each for each in changed}
                self._known_up_to = latest
            cutoff = clock.now() - LEAVING_GRACE
            if overdue := {c.id for c in self._known.values() if c.left_at and c.left_at <= cutoff}:
                for id in overdue - await communities.left_before(conn, cutoff):
                    del self._known[id]

    async def follow(self) -> None:
        """Until cancelled."""
        while True:
            await asyncio.sleep(POLL_SECONDS)
            with suppress(Unavailable):  # The worker reports a database that is down.
                await self.load()

    def __iter__(self) -> Iterator[Community]:
        return iter(list(self._known.values()))

    def get(self, id: CommunityId) -> Community | None:
        return self._known.get(id)

    def judges(self, id: CommunityId, place: Place, roles: frozenset[str] = frozenset()) -> bool:
        known = self._known.get(id)
        return bool(
            known and not known.settings.paused and not known.settings.exempts(place, roles)
        )

    async def update(self, id: CommunityId, **fields: Any) -> Community:
        """Set fields of a community, creating it if it is new. Nothing is logged."""
        async with self._turn, self._db.write() as conn:
            stored = await communities.get_for_update(conn, id) or Community(id)
            community = replace(stored, **fields)
            await communities.save(conn, community)
        self._known[id] = community
        return community

    async def change(
        self,
        id: CommunityId,
        edit: Callable[[Settings], Settings],
        actor: Person,
        summary: str,
        *,
        undoable: bool = True,
        undoes: Change | None = None,
    ) -> Community:
        """Apply `edit` to the stored settings and log it. `summary` holds no member's text."""
        async with self._turn, self._db.write() as conn:
            stored = await communities.get_for_update(conn, id) or Community(id)
            community = replace(stored, settings=edit(stored.settings))
            await communities.save(conn, community)
            touched = {n for n, value in community.settings if value != getattr(stored.settings, n)}
            if undoes and not await communities.mark_undone(conn, undoes.id):
                raise UserError("Someone has just undone that change.")
            if touched or undoes:
                before = stored.settings.model_dump(mode="json", include=touched)
                await communities.log_change(conn, id, actor, summary, before if undoable else None)
            if undoes or (touched and undoable):
                note = Announcement(title="Settings changed", text=summary)
                await actions.queue(conn, steps.announce(id, note))
        self._known[id] = community
        self._wake_worker()
        return community

    async def changes(self, id: CommunityId, limit: int, *, undoable: bool = False) -> list[Change]:
        """Newest first."""
        async with self._db.read() as conn:
            return await communities.recent_changes(conn, id, limit=limit, undoable=undoable)

    async def announce(self, id: CommunityId, announcement: Announcement) -> None:
        async with self._db.write([id]) as conn:
            await actions.queue(conn, steps.announce(id, announcement))
        self._wake_worker()

    async def set_present(self, id: CommunityId, present: bool) -> None:
        """Note that the bot has joined or left."""
        known = self._known.get(id)
        if known and present != (known.left_at is None):
            await self.update(id, left_at=None if present else clock.now())

    async def delete_departed(self) -> None:
        async with self._db.write() as conn:
            await communities.delete_left_before(conn, clock.now() - LEAVING_GRACE)
        await self.load()
