"""Make one step's call on its platform, and record what follows from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock
from bot.domain.case import Case, Posted, Status
from bot.domain.community import Community
from bot.domain.step import Notice, Step, StepKind, StepState
from bot.moderation import steps
from bot.moderation.case_files import CaseFiles
from bot.moderation.platform import Platform
from bot.moderation.strikes import strike
from bot.store import actions, cases, raids
from bot.store.actions import NewStep
from bot.store.engine import Database

_RAID_REFRESH = timedelta(seconds=5)
_ACCUSING = (Notice.WARNED, Notice.REMOVED)


@dataclass(frozen=True, slots=True)
class Outcome:
    state: StepState
    posted: Posted | None = None
    problem: str | None = None


def instead_of_calling(step: Step, case: Case | None, community: Community) -> StepState | None:
    """Much can change while a step waits, so this is asked just before the call."""
    if case is None:
        return None
    accuses = step.details.notice in _ACCUSING
    until = step.details.until
    cancelled = {
        StepKind.DELETE: case.status is Status.OVERTURNED or case.removed,
        StepKind.TIMEOUT: case.status is Status.OVERTURNED or bool(until and until <= clock.now()),
        StepKind.NOTICE: accuses and (case.status is Status.OVERTURNED or case.raid_id is not None),
        StepKind.RESTORE: not case.can_restore,
        StepKind.LIFT: case.member is None,
        StepKind.CARD: not steps.wants_card(case),
    }
    if cancelled.get(step.kind):
        return StepState.CANCELLED
    if step.automatic and not (case.enforced and community.settings.enforcing):
        return StepState.SIMULATED
    return None


def with_author(case: Case, step: Step) -> Case:
    return replace(case, author=case.author or step.author)


class Performer:
    def __init__(self, db: Database, files: CaseFiles) -> None:
        self._db = db
        self._files = files

    async def call(
        self, platform: Platform, step: Step, on: Sequence[Case], community: Community
    ) -> Posted | None:
        details = step.details
        match step.kind, on:
            case StepKind.DELETE, _:
                await platform.delete(on)
            case StepKind.RESTORE, [case]:
                return await platform.restore(case)
            case StepKind.TIMEOUT, [case] if details.until:
                await platform.timeout(case, details.until)
            case StepKind.LIFT, [case] if details.until:
                await platform.lift_timeout(case, details.until)
            case StepKind.NOTICE, [case] if details.notice:
                return await platform.notify(case, details.notice, community, by_dm=details.by_dm)
            case StepKind.CARD, [case]:
                return await platform.show_card(await self._files.open(case), community)
            case StepKind.RETRACT, _ if details.posted:
                await platform.retract(details.posted)
            case StepKind.ANNOUNCE, _ if details.announcement:
                await platform.announce(details.announcement, community)
            case StepKind.RAID_ALERT, _ if details.raid_id:
                async with self._db.read() as conn:
                    raid = await raids.get(conn, details.raid_id)
                    tally = await raids.tally(conn, raid.id)
                return await platform.show_raid(raid, tally, community)
            case _:
                raise ValueError(f"step {step.id} lacks what a {step.kind} step needs")
        return None

    async def record(
        self, conn: AsyncConnection, step: Step, outcome: Outcome, community: Community
    ) -> None:
        """In the same transaction as the step's end, so that nothing doubles after a crash."""
        # Read afresh: a moderator may have ruled while the call was being made.
        # Everyone locks a case before its steps, or PostgreSQL would deadlock.
        case = await cases.get(conn, step.case_id, lock=True) if step.case_id else None
        await actions.finish(conn, step, outcome.state, outcome.problem)
        if step.details.raid_id:
            await _after_raid_alert(conn, step.details.raid_id, outcome)
        if case is None:
            return
        if step.kind is StepKind.CARD:
            if outcome.posted and outcome.posted != case.card:
                await cases.change(conn, case.id, card=outcome.posted)
            return
        follow = await _follow_ups(conn, step, with_author(case, step), outcome, community)
        await actions.queue(conn, *follow, *steps.card(case, after=follow))


async def _follow_ups(
    conn: AsyncConnection, step: Step, case: Case, outcome: Outcome, community: Community
) -> list[NewStep]:
    if outcome.state is not StepState.DONE:
        return []
    if step.kind is StepKind.NOTICE and outcome.posted:
        await actions.queue(
            conn, steps.retract(case.community, outcome.posted, steps.NOTICE_LIFETIME)
        )
    elif step.kind is StepKind.RESTORE:
        is_unwanted = case.status is not Status.OVERTURNED or case.evidence is None
        if outcome.posted and is_unwanted:  # Upheld or erased while it was being posted.
            return [steps.retract(case.community, outcome.posted)]
        await cases.change(conn, case.id, repost=outcome.posted, removed=bool(outcome.posted))
    elif step.kind is StepKind.DELETE:
        await cases.change(conn, case.id, removed=True)
        if case.status is not Status.OVERTURNED:
            # A moderator's ruling has made its strike already.
            follow = await strike(conn, case, community.settings) if step.automatic else []
            if case.raid_id is None:
                follow += steps.notices(
                    case, Notice.REMOVED, community.settings, automatic=step.automatic
                )
            return follow
    was_felt = step.kind.is_felt and step.details.notice in (None, *_ACCUSING)
    if was_felt and case.status is Status.OVERTURNED and case.member:
        # Overturned mid-call. If the ruling queued this notice too, its key drops the second.
        return steps.notices(case, Notice.OVERTURNED, community.settings, automatic=False)
    return []


async def _after_raid_alert(conn: AsyncConnection, raid_id: int, outcome: Outcome) -> None:
    if outcome.posted:
        await raids.change(conn, raid_id, alert=outcome.posted)
    raid = await raids.get(conn, raid_id)
    # The margin makes sure of one last edit, which says that the raid is over.
    if raid.ends_at + _RAID_REFRESH > clock.now():
        await actions.queue(conn, steps.raid_alert(raid, _RAID_REFRESH))
