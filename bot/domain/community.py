"""A community that has been set up."""

from dataclasses import dataclass, field
from datetime import datetime

from bot.domain.message import CommunityId, Person
from bot.domain.settings import Settings, shift_odds
from classifier.verdict import Route, Verdict


@dataclass(frozen=True, slots=True)
class Calibration:
    """How far moderators' labels move one model's scores here, in log odds for each route."""

    model: str = ""
    shifts: dict[Route, float] = field(default_factory=dict)

    def cautious_hate(self, verdict: Verdict) -> float:
        """Labels may lower a score by themselves; acting more often is an admin's choice."""
        shift = self.shifts.get(verdict.route, 0) if verdict.model == self.model else 0
        return shift_odds(verdict.hate, shift) if shift < 0 else verdict.hate


@dataclass(frozen=True, slots=True)
class Community:
    id: CommunityId
    name: str = ""
    settings: Settings = field(default_factory=Settings)
    calibration: Calibration = field(default_factory=Calibration)
    left_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Change:
    """An entry of the settings log."""

    id: int
    at: datetime
    actor: Person | None
    summary: str
    # The earlier values of the settings that it touched. None if it cannot be undone.
    before: dict[str, object] | None
    undone: bool
