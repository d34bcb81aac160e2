"""What a community's admins have chosen."""

import math
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError
from pydantic import model_validator as validator

from bot.domain.message import Message, Place
from bot.errors import UserError
from classifier.verdict import Action, Category, Severity, Thresholds

MAX_WORDS = 1000
MAX_WORD_CHARS = 60
MAX_WARNING_CHARS = 500
MAX_TIMEOUT_MINUTES = 28 * 24 * 60  # Discord's limit.
DEFAULT_WARNING = "This message may break the rules here. Please keep it respectful."

Score = Annotated[float, Field(gt=0, le=1)]
Word = Annotated[str, StringConstraints(min_length=1, max_length=MAX_WORD_CHARS)]
Minutes = Annotated[int, Field(ge=0, le=MAX_TIMEOUT_MINUTES)]


def shift_odds(score: float, log_odds: float) -> float:
    """`score` with its odds multiplied by e to the `log_odds`."""
    weighted = score * math.exp(log_odds)
    return weighted / (weighted + 1 - score)


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def changed(self, **fields: Any) -> Self:
        """A checked copy. A value out of bounds raises UserError."""
        return self.checked(**{**dict(self), **fields})

    @classmethod
    def checked(cls, **fields: Any) -> Self:
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            problem = error.errors()[0]
            name = f"{problem['loc'][0]}: ".replace("_", " ") if problem["loc"] else ""
            cause = problem["msg"].removeprefix("Value error, ")
            raise UserError(f"Nothing was changed. {name.capitalize()}{cause}.") from error


class Mode(StrEnum):
    WATCH = "watch"
    ENFORCE = "enforce"


class Sensitivity(StrEnum):
    """A preset, which follows the serving model's own thresholds."""

    LENIENT = "lenient"
    STANDARD = "standard"
    STRICT = "strict"

    def thresholds(self, defaults: Thresholds) -> Thresholds:
        if self is Sensitivity.STANDARD:
            return defaults
        log_odds = 1 if self is Sensitivity.LENIENT else -1
        levels = (defaults.review, defaults.warn, defaults.delete)
        return Thresholds(*(round(shift_odds(level, log_odds), 4) for level in levels))


class ExactThresholds(_Frozen):
    review: Score
    warn: Score
    delete: Score

    @validator(mode="after")
    def _in_order(self) -> Self:
        if not self.review <= self.warn <= self.delete:
            raise ValueError(
                "Thresholds must rise from review to warn to delete, "
                f"but these are {self.review:g}, {self.warn:g} and {self.delete:g}"
            )
        return self

    def thresholds(self, defaults: Thresholds) -> Thresholds:
        return Thresholds(self.review, self.warn, self.delete)


class ProfanityRule(_Frozen):
    """Covers words of `severity` or worse, in one category or, with none given, in all."""

    category: Category | None = None
    severity: Severity = Severity.MILD
    action: Action


class OffensiveRule(_Frozen):
    action: Action = Action.NONE
    threshold: Score = 0.9


class Rules(_Frozen):
    """What is done about which text."""

    hate: Sensitivity | ExactThresholds = Sensitivity.STANDARD
    profanity: tuple[ProfanityRule, ...] = ()
    offensive: OffensiveRule = OffensiveRule()


class Override(_Frozen):
    """A channel's own rules. What it leaves out is inherited."""

    hate: Sensitivity | ExactThresholds | None = None
    profanity: tuple[ProfanityRule, ...] | None = None
    offensive: OffensiveRule | None = None


class Settings(_Frozen):
    mode: Mode = Mode.WATCH
    # The position in history at which watching ended. What was sent before it stays watched.
    watched_until: int = 0
    paused: bool = False
    log_channel: str | None = None
    moderator_role: str | None = None
    dms: bool = False

    rules: Rules = Rules()
    overrides: dict[str, Override] = Field(default={}, max_length=500)
    exempt_roles: frozenset[str] = Field(default=frozenset(), max_length=250)
    exempt_channels: frozenset[str] = Field(default=frozenset(), max_length=500)
    words: dict[Word, Action] = Field(default={}, max_length=MAX_WORDS)
    allowed_words: frozenset[Word] = Field(default=frozenset(), max_length=MAX_WORDS)

    warning: str = Field(default=DEFAULT_WARNING, min_length=1, max_length=MAX_WARNING_CHARS)
    strike_days: int = Field(default=30, ge=1, le=365)
    timeouts: bool = False
    # Minutes for the first, second, ... live strike. The last rung repeats.
    ladder: tuple[Minutes, ...] = Field(default=(0, 10, 60, 1440), min_length=1, max_length=10)

    # This many flags in a minute start raid mode.
    raid_flags: int = Field(default=8, ge=4, le=500)
    raid_ping_role: str | None = None
    # The share of unflagged messages sent for review, by link, to measure what is missed.
    sample_rate: float = Field(default=0, ge=0, le=0.05)

    # These follow from what a platform allows, so its adapter sets them.
    notices: bool = True
    restore_on_overturn: bool = False

    def compact(self) -> Self:
        """An equal copy in a quarter of the memory, since it shares what is left at its default."""
        return self.checked(**{name: value for name, value in self if value != _DEFAULTS[name]})

    @property
    def enforcing(self) -> bool:
        return self.mode is Mode.ENFORCE and not self.paused

    def enforces(self, message: Message) -> bool:
        was_watched = message.position is not None and message.position < self.watched_until
        return self.enforcing and message.actionable and not was_watched

    def rules_for(self, place: Place) -> Rules:
        rules = self.rules
        for channel_id in place.lineage:
            if override := self.overrides.get(channel_id):
                own = {name: value for name, value in override if value is not None}
                rules = rules.model_copy(update=own)
        return rules

    def exempts(self, place: Place, roles: frozenset[str] = frozenset()) -> bool:
        return (
            self.log_channel in place.lineage
            or not self.exempt_channels.isdisjoint(place.lineage)
            or not self.exempt_roles.isdisjoint(roles)
        )

    def timeout_minutes(self, strikes: int) -> int:
        return self.ladder[min(strikes, len(self.ladder)) - 1] if strikes else 0


_DEFAULTS = dict(Settings())
