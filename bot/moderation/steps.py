"""Each kind of step, with the key that keeps it from doubling and the lane that orders it."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from bot.domain.case import Case, Posted, Raid, Status
from bot.domain.message import CommunityId
from bot.domain.settings import Settings
from bot.domain.step import Announcement, Details, Notice, StepKind
from bot.store.actions import NewStep

NOTICE_LIFETIME = timedelta(minutes=2)
# Long enough for the steps before it to finish, so that a card is usually posted once.
_CARD_PATIENCE = timedelta(seconds=2)
_LOG_LANE = "log"


def _on_case(
    case: Case, kind: StepKind, lane: str, automatic: bool, details: Details | None = None
) -> NewStep:
    details = details or Details()
    return NewStep(
        key=f"case:{case.id}:{case.revision}:{kind}:{details.notice}:{details.by_dm}",
        community=case.community,
        kind=kind,
        lane=lane,
        case_id=case.id,
        details=details,
        author=case.author,
        automatic=automatic,
    )


def _removal_lane(case: Case) -> str:
    return f"removal:{case.place.lineage[-1]}"


def delete(case: Case, *, automatic: bool) -> NewStep:
    return _on_case(case, StepKind.DELETE, _removal_lane(case), automatic)


def restore(case: Case) -> NewStep:
    return _on_case(case, StepKind.RESTORE, _removal_lane(case), automatic=False)


def timeout(case: Case, until: datetime, *, automatic: bool) -> NewStep:
    details = Details(until=until.replace(microsecond=0))
    return _on_case(case, StepKind.TIMEOUT, "timeouts", automatic, details)


def lift(case: Case, until: datetime) -> NewStep:
    step = _on_case(case, StepKind.LIFT, "timeouts", False, Details(until=until))
    return replace(step, key=f"{step.key}{until.isoformat()}")


def notices(case: Case, notice: Notice, settings: Settings, *, automatic: bool) -> list[NewStep]:
    """One where the message was and, if the community allows it, one by DM."""
    ways = []
    if settings.notices:
        ways.append((f"notices:{case.place.lineage[-1]}", Details(notice=notice)))
    if settings.dms and case.member:
        ways.append(("dms", Details(notice=notice, by_dm=True)))
    return [_on_case(case, StepKind.NOTICE, lane, automatic, details) for lane, details in ways]


def retract(community: CommunityId, posted: Posted, delay: timedelta = timedelta()) -> NewStep:
    return NewStep(
        key=f"retract:{community}:{posted.message_id}",
        community=community,
        kind=StepKind.RETRACT,
        lane=f"retract:{posted.channel_id}",
        details=Details(posted=posted),
        delay=delay,
    )


def wants_card(case: Case) -> bool:
    """A raid's cases share one alert, until one is appealed."""
    return case.card is not None or case.raid_id is None or case.status is Status.APPEALED


def card(case: Case, after: Sequence[NewStep] = ()) -> list[NewStep]:
    """Post the case's card or bring it up to date, if it should have one."""
    step = NewStep(
        key=f"case:{case.id}:card",
        community=case.community,
        kind=StepKind.CARD,
        lane=_LOG_LANE,
        case_id=case.id,
        delay=_CARD_PATIENCE if after else timedelta(),
        repeatable=True,
    )
    return [step] if wants_card(case) else []


def raid_alert(raid: Raid, delay: timedelta = timedelta()) -> NewStep:
    return NewStep(
        key=f"raid:{raid.id}",
        community=raid.community,
        kind=StepKind.RAID_ALERT,
        lane="raid",
        details=Details(raid_id=raid.id),
        delay=delay,
        repeatable=True,
    )


def announce(community: CommunityId, announcement: Announcement) -> NewStep:
    return NewStep(
        key=f"announce:{uuid.uuid4().hex}",
        community=community,
        kind=StepKind.ANNOUNCE,
        lane=_LOG_LANE,
        details=Details(announcement=announcement),
    )
