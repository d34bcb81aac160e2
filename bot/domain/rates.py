"""How much of a community's talk is profane, and how much is hate. *f* is profane; *h* is hate."""

from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from bot.domain.case import Label, Trigger
from classifier.verdict import Action, Category, Route, Thresholds


def percent(share: float) -> str:
    """With as many digits as a rate deserves: 45%, 7.7%, 0.12%."""
    if 0 < share < 0.00005:
        return "<0.01%"
    digits = 0 if share >= 0.0995 or share == 0 else 1 if share >= 0.00995 else 2
    return f"{share:.{digits}%}"


class Kind(NamedTuple):
    """The part of a counter's cell that rates tell apart."""

    channel_id: str
    model: str
    route: Route
    band: int
    category: Category | None


class Labelled(NamedTuple):
    """Cases that are alike and have the same label."""

    channel_id: str
    model: str
    route: Route
    category: Category | None
    hate: float
    offensive: float
    trigger: Trigger
    label: Label
    raid_id: int | None = None
    uncounted: bool = False
    appealed: bool = False
    cases: int = 1


@dataclass(frozen=True, slots=True)
class Estimate:
    """A share from 0 to 1, with its 95% interval."""

    value: float
    low: float
    high: float
    # How far it rests on moderators' labels; the rest is the model's. None for a counted share.
    on_people: float | None = None

    def __str__(self) -> str:
        return f"{percent(self.value)} ({percent(self.low)} to {percent(self.high)})"


@dataclass(frozen=True, slots=True)
class Rates:
    """An estimate is None where there are too few messages for it."""

    messages: int = 0
    profane_messages: int = 0
    labels: int = 0
    # Those of the labels that are on unflagged messages, drawn at random.
    sample_labels: int = 0

    profane: Estimate | None = None  # prob(f)
    hate_if_profane: Estimate | None = None  # prob(h|f)
    hate_if_not_profane: Estimate | None = None  # prob(h|not f)
    hate_and_profane: Estimate | None = None  # prob(h and f)
    hate: Estimate | None = None  # prob(h)
    missed_by_filter: Estimate | None = None  # prob(not f|h)


@dataclass(frozen=True, slots=True)
class Report:
    """The rates of the 30 days that end on `day`."""

    day: date
    overall: Rates
    channels: dict[str, Rates] = field(default_factory=dict)
    # Here *f* means a word of that category, and *not f* is every other message.
    categories: dict[Category, Rates] = field(default_factory=dict)
    flags: int = 0
    reviewed: int = 0
    overturned: int = 0


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A lower threshold for one action, which only an admin can put into force."""

    action: Action
    before: Thresholds
    after: Thresholds
    # The share of hate among the flags that it would newly act on, and the labels that say so.
    precision: Estimate
    labels: int

    @property
    def threshold(self) -> float:
        threshold: float = getattr(self.after, self.action)
        return threshold
