"""What people do to cases: rule, report, appeal and restore. Every interface calls this.

Callers check who is asking and whether they may see the case.
"""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock
from bot.domain.case import Case, EventKind, Ruling, Status, Trigger
from bot.domain.community import Community
from bot.domain.message import CommunityId, Message, Person
from bot.domain.settings import Settings
from bot.domain.step import Announcement, Notice, StepKind, StepState
from bot.errors import UserError
from bot.moderation import intake, steps
from bot.moderation.communities import Communities
from bot.moderation.judge import Judge
from bot.moderation.policy import Decision
from bot.moderation.privacy import Privacy
from bot.moderation.strikes import strike
from bot.store import actions, cases, strikes
from bot.store.actions import NewStep
from bot.store.engine import Database
from classifier.verdict import Action

MAX_APPEAL_CHARS = 1000
_MAX_REPORTS_KEPT = 25
_UNDER_WAY = (StepState.PENDING, StepState.DONE)


class Outdated(UserError):
    """The case changed after the moderator's view of it was made."""


class Reviews:
    def __init__(
        self,
        db: Database,
        communities: Communities,
        judge: Judge,
        privacy: Privacy,
        wake_worker: Callable[[], None],
    ) -> None:
        self._db = db
        self._communities = communities
        self._judge = judge
        self._privacy = privacy
        self._wake_worker = wake_worker

    async def rule(self, case_id: int, revision: int, ruling: Ruling, moderator: Person) -> Case:
        """Record a ruling made on the case as it was at `revision`, and act on it."""
        async with self._changing(case_id) as (conn, before):
            if before.revision != revision:
                raise Outdated(
                    f"Case {case_id} was reviewed or edited a moment ago, so nothing was done. "
                    "Look at it again."
                )
            if ruling not in possible_rulings(before):
                raise UserError(f"That cannot be done to case {case_id} as it now stands.")
            settings = self._community(before.community).settings
            # Nothing would ever expire a name added to a case that has been scrubbed.
            actor = moderator if before.expires_at else None
            await cases.add_event(conn, before, EventKind.REVIEWED, actor, ruling=ruling)
            case = await cases.change(
                conn,
                case_id,
                status=ruling.status,
                label=ruling.label or before.label,
                revision=revision + 1,
                expires_at=clock.now() if before.erase_requested else before.expires_at,
            )
            if ruling.status is Status.UPHELD:
                follow = await _uphold(conn, before, case, ruling, settings)
            else:
                follow = await _overturn(conn, before, case, settings)
            await actions.queue(conn, *follow, *steps.card(case))
        if case.erase_requested:
            await self._privacy.expire()
        return case

    async def restore(self, case_id: int) -> None:
        async with self._changing(case_id) as (conn, case):
            if not case.can_restore or case.evidence is None:
                raise UserError("There is nothing to repost: it is back already, or erased.")
            await actions.queue(conn, steps.restore(case))

    async def appeal(self, case_id: int, member: Person, reason: str) -> None:
        if len(reason) > MAX_APPEAL_CHARS:
            raise UserError(f"Please keep your appeal within {MAX_APPEAL_CHARS:,} characters.")
        async with self._changing(case_id) as (conn, case):
            if case.member is None or case.member.id != member.id:
                raise UserError("Only a message's author can appeal.")
            if case.status is Status.OVERTURNED:
                raise UserError("The moderators have already overturned this.")
            if any(e.kind is EventKind.APPEALED for e in await cases.history(conn, case_id)):
                raise UserError("You have already appealed this.")
            await cases.add_event(conn, case, EventKind.APPEALED, member, note=reason or None)
            case = await cases.change(conn, case_id, status=Status.APPEALED)
            await actions.queue(conn, *steps.card(case))
            if case.card:
                # Its card is far up the channel by now, and an edit draws nobody's eye.
                text = f"Case {case.id} has been appealed."
                note = Announcement(title="Appeal", text=text, about=case.card)
                await actions.queue(conn, steps.announce(case.community, note))

    async def report(self, message: Message, reporter: Person) -> Case:
        """Put a message before the moderators. Its case, if it has one, is used again."""
        return await self._raise(message, reporter, Trigger.REPORT)

    async def mark_missed(self, message: Message, moderator: Person) -> Case:
        case = await self._raise(message, moderator, Trigger.MISSED)
        if Ruling.HATE not in possible_rulings(case):
            return case
        return await self.rule(case.id, case.revision, Ruling.HATE, moderator)

    async def _raise(self, message: Message, person: Person, trigger: Trigger) -> Case:
        judgement = await self._judge.judge_aside(message, self._community(message.community))
        judgement = replace(judgement, decision=Decision(Action.REVIEW, trigger))
        async with self._db.write([message.community]) as conn:
            case, is_same_text = await intake.earlier_case(conn, judgement)
            if case is None or case.evidence is None or not is_same_text:
                case = await intake.open_case(conn, judgement)
            reporters = [
                event.actor and event.actor.id
                for event in await cases.history(conn, case.id)
                if event.kind is EventKind.REPORTED
            ]
            is_new = person.id not in reporters and len(reporters) < _MAX_REPORTS_KEPT
            if trigger is Trigger.REPORT and is_new:
                await cases.add_event(conn, case, EventKind.REPORTED, person)
                await actions.queue(conn, *steps.card(case))
        self._wake_worker()
        return case

    def _community(self, id: CommunityId) -> Community:
        community = self._communities.get(id)
        if community is None:
            raise UserError("hatescreen is not set up here. An admin can run /setup.")
        return community

    @asynccontextmanager
    async def _changing(self, case_id: int) -> AsyncIterator[tuple[AsyncConnection, Case]]:
        async with self._db.write() as conn:
            case = await cases.get(conn, case_id, lock=True)
            if case is None:
                raise UserError(f"There is no case {case_id}.")
            yield conn, case
        self._wake_worker()


def possible_rulings(case: Case) -> list[Ruling]:
    """Those that would change something. A moderator may always change their mind."""

    def is_possible(ruling: Ruling) -> bool:
        if ruling is Ruling.DELETE:
            return case.can_delete
        if ruling is Ruling.TIMEOUT:
            return case.member is not None
        return ruling.status is not case.status or ruling.label not in (None, case.label)

    return [ruling for ruling in Ruling if is_possible(ruling)]


async def _uphold(
    conn: AsyncConnection, before: Case, case: Case, ruling: Ruling, settings: Settings
) -> list[NewStep]:
    follow = await strike(conn, case, settings, moderator_timeout=ruling is Ruling.TIMEOUT)
    if ruling is Ruling.DELETE:
        follow.append(steps.delete(case, automatic=False))
    if case.repost:
        follow.append(steps.retract(case.community, case.repost))
        await cases.change(conn, case.id, repost=None)
    if before.status is Status.APPEALED:
        follow += steps.notices(case, Notice.APPEAL_DECLINED, settings, automatic=False)
    return follow


async def _overturn(
    conn: AsyncConnection, before: Case, case: Case, settings: Settings
) -> list[NewStep]:
    if before.status is Status.OVERTURNED:
        return []
    await strikes.clear(conn, case.id)
    # A pending step may be in flight. Its undoing shares its lane, and so runs after it.
    taken = [step for step in await actions.of_case(conn, case.id) if step.state in _UNDER_WAY]
    follow = [
        steps.lift(case, step.details.until)
        for step in taken
        if step.kind is StepKind.TIMEOUT and step.details.until
    ]
    if settings.restore_on_overturn and any(step.kind is StepKind.DELETE for step in taken):
        follow.append(steps.restore(case))
    felt = any(step.kind.is_felt and step.state is StepState.DONE for step in taken)
    if case.member and (felt or before.status is Status.APPEALED):
        follow += steps.notices(case, Notice.OVERTURNED, settings, automatic=False)
    return follow
