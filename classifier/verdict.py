"""What the classifier says about one text."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import Any, NamedTuple


class Category(StrEnum):
    """The ten kinds of profanity in Teh and Cheng's Table 1."""

    BEHAVIOUR = "behaviour"
    DISABILITY = "disability"
    ETHNICITY = "ethnicity"
    GENDER = "gender"
    PHYSICAL = "physical"
    RACE = "race"
    RELIGION = "religion"
    SEXUAL_ORIENTATION = "sexual_orientation"
    SOCIAL_CLASS = "social_class"
    OTHER = "other"


class Severity(IntEnum):
    MILD = 1
    STRONG = 2
    SEVERE = 3  # Reserved for slurs.


class Route(StrEnum):
    """Which of the pair judged the text."""

    SCREENED = "screened"
    UNSCREENED = "unscreened"


class Action(StrEnum):
    NONE = "none"
    REVIEW = "review"
    WARN = "warn"
    DELETE = "delete"

    @property
    def harshness(self) -> int:
        return _HARSHNESS[self]


_HARSHNESS = {action: place for place, action in enumerate(Action)}


class Span(NamedTuple):
    """Character offsets into the text as typed."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Match:
    term: str
    category: Category
    severity: Severity
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Thresholds:
    """The hate scores from which each action applies."""

    review: float
    warn: float
    delete: float

    def action_for(self, hate: float, *, bare_slur: bool = False) -> Action:
        if hate >= self.delete:
            return Action.DELETE
        if hate >= self.warn:
            return Action.WARN
        if hate >= self.review or bare_slur:
            return Action.REVIEW
        return Action.NONE


@dataclass(frozen=True, slots=True)
class Verdict:
    hate: float
    offensive: float
    matches: tuple[Match, ...]
    route: Route
    # A severe slur with next to no context: the model has nothing to judge, so a person should.
    bare_slur: bool
    model: str
    # The defaults of the model that gave these scores.
    thresholds: Thresholds

    @property
    def profane(self) -> bool:
        return bool(self.matches)

    @property
    def action(self) -> Action:
        """What the default policy does to a member with no strikes."""
        return self.thresholds.action_for(self.hate, bare_slur=self.bare_slur)

    def as_dict(self) -> dict[str, Any]:
        return {
            "hate": self.hate,
            "offensive": self.offensive,
            "profane": self.profane,
            "route": self.route.value,
            "action": self.action.value,
            "model": self.model,
            "matches": [
                {
                    "term": match.term,
                    "category": match.category.value,
                    "severity": match.severity.name.lower(),
                    "start": match.start,
                    "end": match.end,
                }
                for match in self.matches
            ],
        }
