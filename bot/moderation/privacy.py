"""What is stored on a member, its erasure on request, and its expiry."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock
from bot.domain.case import Case, Event
from bot.domain.message import CommunityId
from bot.moderation import steps
from bot.store import actions, cases, erasure, strikes, x
from bot.store.columns import member_key
from bot.store.engine import Database

log = logging.getLogger(__name__)

# How long moderators have to review an open case before its erasure goes ahead.
REVIEW_GRACE = timedelta(hours=72)
_SCRUB_BATCH = 200
# A statement takes about 32,000 parameters at most.
_IDS_AT_ONCE = 10_000
_BRIEF_REWRITE_SECONDS = 0.5
_REST_PER_REWRITE = 100
_WIPE_RETRY = timedelta(hours=6)
_STEP_LIFETIME = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Holdings:
    cases: list[Case]
    # By case number: their own appeals, reports and reviews, and the text that edits replaced.
    events: list[tuple[int, Event]]
    # Excerpts of their messages, in the cases of people who answered them.
    excerpts: list[str]
    strike_expiries: list[datetime]
    settings_changes: int


@dataclass(frozen=True, slots=True)
class Erasure:
    erased: int
    awaiting_review: int
    live_strikes: int


class Privacy:
    """A `community` of None means all of them."""

    def __init__(self, db: Database, wake_worker: Callable[[], None]) -> None:
        self._db = db
        self._wake_worker = wake_worker
        self._owes_rewrite = False
        self._resting_until = 0.0

    async def holdings(
        self, platform: str, member_id: str, community: CommunityId | None
    ) -> Holdings:
        key = member_key(platform, member_id)
        async with self._db.read() as conn:
            own = await erasure.written_by(conn, key, community)
            own_ids = {case.id for case in own}
            touched = own_ids | {case.id for case in await erasure.acted_on(conn, key, community)}
            events = [
                (case_id, event)
                for case_id in sorted(touched)
                for event in await cases.history(conn, case_id)
                if (
                    event.actor.id == member_id
                    if event.actor
                    else event.note and case_id in own_ids
                )
            ]
            excerpts = [
                case.evidence.answered.excerpt
                for case in await erasure.quoting(conn, key, community)
                if case.evidence and case.evidence.answered and case.evidence.answered.excerpt
            ]
            expiries = await strikes.live(conn, key, community)
            changes = await erasure.count_changes(conn, key, community)
        return Holdings(own, events, excerpts, expiries, changes)

    async def erase_member(
        self, platform: str, member_id: str, community: CommunityId | None, *, at_once: bool = False
    ) -> Erasure:
        """Unless `at_once`, open cases wait for their review: erasure is no escape."""
        key = member_key(platform, member_id)
        async with self._db.write() as conn:
            own = await erasure.written_by(conn, key, community)
            waiting = {c.id for c in own if c.status.awaits_review and not at_once}
            for case in own:
                grace = REVIEW_GRACE if case.id in waiting else timedelta()
                await erasure.request(conn, case, by=clock.now() + grace)
            quoting = await erasure.quoting(conn, key, community)
            for case in quoting:
                await erasure.drop_excerpt(conn, case)
            acted = [c for c in await erasure.acted_on(conn, key, community) if c.id not in waiting]
            for batch in _batches(acted):
                await erasure.forget_actor(conn, key, [case.id for case in batch])
            await erasure.forget_changes(conn, key, community)
            await _refresh_cards(conn, quoting + acted)
            live = await strikes.live(conn, key, community)
        await self.expire(rewrite=bool(quoting or acted))
        return Erasure(len(own) - len(waiting), len(waiting), len(live))

    async def erase_message(self, platform: str, message_id: str) -> int:
        async with self._db.write() as conn:
            # Each edit of an X post has an ID of its own.
            ids = await x.versions_of(conn, message_id) if platform == "x" else {message_id}
            found = [case for id in ids for case in await erasure.on_message(conn, platform, id)]
            for case in found:
                await erasure.request(conn, case, by=clock.now())
            answering = await erasure.answering(conn, platform, set(ids))
            for case in answering:
                await erasure.drop_excerpt(conn, case)
            await _refresh_cards(conn, answering)
        await self.expire(rewrite=bool(answering))
        return len(found)

    async def expire(self, *, rewrite: bool = False) -> None:
        """Remove all that is due, from posted cards and from SQLite's log too."""
        while True:
            async with self._db.write() as conn:
                scrubbed = await erasure.scrub_expired(conn, _SCRUB_BATCH)
                await _refresh_cards(conn, scrubbed)
                for case in scrubbed:
                    rewrite |= case.erase_requested
                    if case.repost and case.erase_requested:
                        await actions.queue(conn, steps.retract(case.community, case.repost))
            if len(scrubbed) < _SCRUB_BATCH:
                break
        async with self._db.write() as conn:
            await strikes.delete_expired(conn)
            await actions.retry_failed_wipes(conn, _WIPE_RETRY)
            await actions.cancel_overdue(conn, _STEP_LIFETIME)
            await actions.delete_finished_without_case(conn)
        self._wake_worker()
        self._owes_rewrite |= rewrite
        await self._rewrite_if_owed()
        if not await self._db.wipe_deleted():
            log.warning("Another program is reading the database; its log will be wiped later.")

    async def _rewrite_if_owed(self) -> None:
        """It holds up every writer, so a run of requests shares one. Upkeep makes any left over."""
        started = time.monotonic()
        if not self._owes_rewrite or started < self._resting_until:
            return
        self._owes_rewrite = False
        await self._db.rewrite()
        ended = time.monotonic()
        if ended - started > _BRIEF_REWRITE_SECONDS:
            self._resting_until = ended + (ended - started) * _REST_PER_REWRITE


async def _refresh_cards(conn: AsyncConnection, changed: Sequence[Case]) -> None:
    for batch in _batches(changed):
        await actions.redraw_pending_cards(conn, [case.id for case in batch if not case.card])
        await actions.queue(conn, *(step for c in batch if c.card for step in steps.card(c)))


def _batches(found: Sequence[Case]) -> list[Sequence[Case]]:
    return [found[start : start + _IDS_AT_ONCE] for start in range(0, len(found), _IDS_AT_ONCE)]
