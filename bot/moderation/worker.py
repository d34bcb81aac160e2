"""Run the actions table: claim due steps, keep their leases, and retry what fails."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

from sqlalchemy import Row

from bot import clock
from bot.domain.step import Step, StepKind, StepState
from bot.moderation.communities import Communities
from bot.moderation.performer import Outcome, Performer, instead_of_calling, with_author
from bot.moderation.platform import Platform, Refused, TryLater
from bot.store import actions, cases
from bot.store.actions import Reach
from bot.store.engine import Database, Unavailable

log = logging.getLogger(__name__)

LEASE = timedelta(seconds=20)
RETRY_DELAYS = tuple(timedelta(seconds=seconds) for seconds in (1, 5, 30, 120, 600))
_POLL_SECONDS = 0.5
_MAX_LANES = 64
_LOOK_AHEAD = 500


class ActionWorker:
    def __init__(
        self, db: Database, communities: Communities, performer: Performer, woken: asyncio.Event
    ) -> None:
        # An adapter is listed here while it can make calls. Until then, its steps wait.
        self.platforms: dict[str, Platform] = {}
        # The IDs and the count, if other processes have the rest.
        self.shards: tuple[Collection[int] | None, int | None] = (None, None)
        # Each is told how every step ends.
        self.observers: list[Callable[[Step, StepState], None]] = []
        self._db = db
        self._communities = communities
        self._performer = performer
        self._woken = woken
        self._running: dict[str, list[Step]] = {}
        self._renewed_at = clock.now()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as lanes:
            while True:
                self._woken.clear()
                try:
                    await self._renew_leases()
                    for lane, platform in await self._claim():
                        lanes.create_task(self._run_lane(lane, platform))
                except Unavailable as error:
                    log.error("%s Actions are waiting.", error)
                    await asyncio.sleep(2)
                with suppress(TimeoutError):
                    async with asyncio.timeout(_POLL_SECONDS):
                        await self._woken.wait()

    async def is_idle(self) -> bool:
        """Whether no step is running or due."""
        async with self._db.read() as conn:
            return not await actions.count_pending(conn, due_by=clock.now(), reach=self._reach())

    def _reach(self) -> Reach:
        return Reach(list(self.platforms), *self.shards)

    async def _renew_leases(self) -> None:
        if abs(clock.now() - self._renewed_at) < LEASE / 4:
            return
        if held := [step for group in self._running.values() for step in group]:
            async with self._db.write({step.community for step in held}) as conn:
                await actions.extend_leases(conn, [step.id for step in held], LEASE)
        self._renewed_at = clock.now()

    async def _claim(self) -> list[tuple[str, Platform]]:
        """Take the next step of each free lane, or its next run of deletions."""
        platforms, reach = dict(self.platforms), self._reach()
        async with self._db.read() as conn:
            due = await actions.due(conn, reach, list(self._running), _LOOK_AHEAD)
        chosen: dict[str, list[Row[Any]]] = defaultdict(list)
        for row in due:
            group = chosen.get(row.lane)
            if row.kind is StepKind.DELETE:
                # Deletions come first, and wait for no number of slow cards and notices.
                if len(group or ()) < platforms[row.community.platform].delete_limit:
                    chosen[row.lane].append(row)
            elif not group and len(chosen) + len(self._running) < _MAX_LANES:
                chosen[row.lane].append(row)
        if not chosen:
            return []
        async with self._db.write({group[0].community for group in chosen.values()}) as conn:
            ids = [row.id for group in chosen.values() for row in group]
            claimed = await actions.claim(conn, ids, LEASE)
        started = []
        for lane, group in chosen.items():
            if held := [claimed[row.id] for row in group if row.id in claimed]:
                self._running[lane] = held
                started.append((lane, platforms[group[0].community.platform]))
        if started and len(due) == _LOOK_AHEAD:
            self._woken.set()  # Other lanes may be hidden behind these ones' backlog.
        return started

    async def _run_lane(self, lane: str, platform: Platform) -> None:
        try:
            await self._perform(self._running[lane], platform)
        except Unavailable as error:
            log.error("%s Steps in %s will be run again.", error, lane)
        except Exception:
            log.exception("Steps in %s were not recorded; they will be run again.", lane)
        finally:
            del self._running[lane]
            self._woken.set()

    async def _perform(self, group: Sequence[Step], platform: Platform) -> None:
        community = self._communities.get(group[0].community)
        if community is None:
            return
        async with self._db.read() as conn:
            stored = await cases.get_many(conn, [step.case_id for step in group if step.case_id])
        on = {s.id: with_author(stored[s.case_id], s) for s in group if s.case_id in stored}
        outcomes = {
            step.id: Outcome(state)
            for step in group
            if (state := instead_of_calling(step, on.get(step.id), community))
        }
        live = [step for step in group if step.id not in outcomes]
        if live:
            try:
                about = [on[step.id] for step in live if step.id in on]
                posted = await self._performer.call(platform, live[0], about, community)
                outcomes |= {step.id: Outcome(StepState.DONE, posted) for step in live}
            except Exception as error:
                outcomes |= await self._after_failure(live, error)
        ended = [step for step in group if step.id in outcomes]
        async with self._db.write([community.id]) as conn:
            for step in ended:
                await self._performer.record(conn, step, outcomes[step.id], community)
        for step in ended:
            for observe in self.observers:
                observe(step, outcomes[step.id].state)

    async def _after_failure(self, group: Sequence[Step], error: Exception) -> dict[int, Outcome]:
        """Put off the steps that are worth another try, and return the outcomes of the rest."""
        is_explained = isinstance(error, Refused | TryLater)
        problem = str(error) if is_explained else "the platform did not answer properly"
        first = group[0]
        if not isinstance(error, TryLater):
            log.warning("A %s in %s failed: %s", first.kind, first.community, error)
        failed = {}
        async with self._db.write([first.community]) as conn:
            for step in group:
                if isinstance(error, TryLater):
                    delay = timedelta(seconds=error.seconds)
                    await actions.postpone(conn, step, delay, step.attempts, problem)
                elif not is_explained and step.attempts < len(RETRY_DELAYS):
                    delay = RETRY_DELAYS[step.attempts]
                    await actions.postpone(conn, step, delay, step.attempts + 1, problem)
                else:
                    failed[step.id] = Outcome(StepState.FAILED, problem=problem)
        return failed
