"""One call on a platform, kept as a row until it has been made."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel

from bot.domain.case import Case, Event, Posted
from bot.domain.message import CommunityId, Person


class StepKind(StrEnum):
    DELETE = "delete"
    RESTORE = "restore"
    TIMEOUT = "timeout"
    LIFT = "lift"
    NOTICE = "notice"
    RETRACT = "retract"  # Remove a message of the bot's own.
    CARD = "card"
    RAID_ALERT = "raid_alert"
    ANNOUNCE = "announce"

    @property
    def is_felt(self) -> bool:
        """Whether the author would notice it."""
        return self in (StepKind.DELETE, StepKind.TIMEOUT, StepKind.NOTICE)


class StepState(StrEnum):
    PENDING = "pending"
    DONE = "done"
    SIMULATED = "simulated"  # Watch mode.
    CANCELLED = "cancelled"
    FAILED = "failed"


class Notice(StrEnum):
    """What an author is told."""

    WARNED = "warned"
    REMOVED = "removed"
    OVERTURNED = "overturned"
    APPEAL_DECLINED = "appeal_declined"


class Announcement(BaseModel, frozen=True, ser_json_bytes="base64", val_json_bytes="base64"):
    """A note for a community's moderators. Its text is the bot's own, never a member's."""

    title: str
    text: str
    png: bytes | None = None
    # An earlier post to point at.
    about: Posted | None = None


@dataclass(frozen=True, slots=True)
class Details:
    """The arguments of a step, by its kind."""

    notice: Notice | None = None
    by_dm: bool = False
    until: datetime | None = None
    posted: Posted | None = None
    raid_id: int | None = None
    announcement: Announcement | None = None


@dataclass(frozen=True, slots=True)
class Step:
    id: int
    community: CommunityId
    case_id: int | None
    kind: StepKind
    details: Details
    # Held only while pending, so that erasing a case cannot cancel a sanction or its undoing.
    author: Person | None
    # Decided by the policy rather than by a moderator, and so only simulated in watch mode.
    automatic: bool
    state: StepState
    # Why it failed, in words for moderators.
    problem: str | None
    attempts: int
    # Rises when a step is asked for again, so that a change made mid-call is not lost.
    generation: int


@dataclass(frozen=True, slots=True)
class CaseFile:
    """A case with all that a moderator needs to rule on it."""

    case: Case
    events: tuple[Event, ...]
    steps: tuple[Step, ...]
    strikes: int
