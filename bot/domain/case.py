"""One logged decision, and what people have said of it since."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from bot.domain.message import Answered, CommunityId, Person, Place, Source
from classifier.verdict import Action, Category, Match, Route, Severity, Span


class Trigger(StrEnum):
    HATE = "hate"
    SLUR = "slur"
    WORD = "word"  # One of the community's own terms.
    PROFANITY = "profanity"
    OFFENSIVE = "offensive"
    REPORT = "report"
    MISSED = "missed"
    SAMPLE = "sample"

    @property
    def is_policy(self) -> bool:
        """Whether the policy raised the case, rather than a person or chance."""
        return self not in (Trigger.REPORT, Trigger.MISSED, Trigger.SAMPLE)


class Status(StrEnum):
    OPEN = "open"
    APPEALED = "appealed"
    UPHELD = "upheld"
    OVERTURNED = "overturned"

    @property
    def awaits_review(self) -> bool:
        return self in (Status.OPEN, Status.APPEALED)


class Label(StrEnum):
    HATE = "hate"
    NOT_HATE = "not_hate"


class Ruling(StrEnum):
    """A moderator's choice. It says whether the action stands and, for two of them, a label."""

    HATE = "hate"
    NOT_HATE = "not_hate"
    PASS = "pass"
    DELETE = "delete"
    TIMEOUT = "timeout"

    @property
    def status(self) -> Status:
        return Status.OVERTURNED if self in (Ruling.NOT_HATE, Ruling.PASS) else Status.UPHELD

    @property
    def label(self) -> Label | None:
        return {Ruling.HATE: Label.HATE, Ruling.NOT_HATE: Label.NOT_HATE}.get(self)


@dataclass(frozen=True, slots=True)
class Posted:
    """A message of the bot's own."""

    channel_id: str
    message_id: str


@dataclass(frozen=True, slots=True)
class Evidence:
    """Everything that members wrote. It expires and is erased as one."""

    text: str
    matches: tuple[Match, ...] = ()
    # The message's other texts, so that a deletion loses none: those before and after `text`.
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    answered: Answered | None = None
    # The words that drove the score; None until someone first looks.
    drivers: tuple[Span, ...] | None = None

    @property
    def whole_text(self) -> str:
        return "\n".join((*self.before, self.text, *self.after))


@dataclass(frozen=True, slots=True)
class Case:
    id: int
    community: CommunityId
    channel_id: str
    thread_id: str | None
    private_thread: bool
    message_id: str
    source: Source
    created_at: datetime

    hate: float
    offensive: float
    route: Route
    model: str
    category: Category | None
    severity: Severity | None
    # 1 for a flag; for a random sample, the chance that it was drawn.
    sample_chance: float
    # The scores are an edit's or a name's, which the counters never saw.
    uncounted: bool

    trigger: Trigger
    # What the policy decided, in watch mode too.
    action: Action
    actionable: bool
    enforced: bool
    removed: bool
    raid_id: int | None

    status: Status
    label: Label | None
    # Rises with each review or edit, so that a ruling made on an outdated view is refused.
    revision: int

    author: Person | None
    evidence: Evidence | None
    # None once the author and evidence are gone.
    expires_at: datetime | None
    erase_requested: bool
    card: Posted | None
    repost: Posted | None

    @property
    def place(self) -> Place:
        return Place(self.channel_id, "", self.thread_id, self.private_thread)

    @property
    def can_delete(self) -> bool:
        return self.actionable and self.source.is_in_message and not self.removed

    @property
    def member(self) -> Person | None:
        """The author, if they are someone whom the bot can tell or sanction."""
        return self.author if self.actionable and self.author and self.author.is_member else None

    @property
    def can_restore(self) -> bool:
        return self.status is Status.OVERTURNED and self.removed and not self.repost


class EventKind(StrEnum):
    REVIEWED = "reviewed"
    REPORTED = "reported"
    APPEALED = "appealed"
    EDITED = "edited"


@dataclass(frozen=True, slots=True)
class Event:
    """A line of a case's history."""

    at: datetime
    kind: EventKind
    ruling: Ruling | None
    actor: Person | None
    # An appeal's reason, or the text that an edit replaced.
    note: str | None


@dataclass(frozen=True, slots=True)
class Raid:
    id: int
    community: CommunityId
    started_at: datetime
    ends_at: datetime
    alert: Posted | None


@dataclass(frozen=True, slots=True)
class RaidTally:
    cases: int
    members: int
    removed: int
    not_removed: int
    channel_ids: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Visibility:
    """What one moderator can read, for one who cannot read everything."""

    channel_ids: frozenset[str]
    # The channels whose private threads they can read too.
    private_threads_in: frozenset[str] = frozenset()

    def covers(self, place: Place) -> bool:
        channels = self.private_threads_in if place.private_thread else self.channel_ids
        return place.channel_id in channels
