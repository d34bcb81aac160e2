"""The anonymous tally that every judged message adds to."""

from datetime import date
from typing import NamedTuple

from classifier.verdict import Category, Match, Route, Severity

HATE_BANDS = 20
OFFENSIVE_BANDS = 10


def band_of(score: float, bands: int = HATE_BANDS) -> int:
    return min(int(score * bands), bands - 1)


def worst_word(matches: tuple[Match, ...]) -> tuple[Category | None, Severity | None]:
    """A message is filed under its most severe word; on a tie, general swearing gives way."""
    if not matches:
        return None, None
    worst = max(matches, key=lambda match: (match.severity, match.category is not Category.OTHER))
    return worst.category, worst.severity


class Cell(NamedTuple):
    """The kind of message that one counter counts. Threads count towards their channel."""

    channel_id: str
    day: date
    model: str
    route: Route
    hate_band: int
    offensive_band: int
    category: Category | None
    severity: Severity | None


class Count(NamedTuple):
    messages: int
    # Divided by `messages`, the cell's mean score: finer than its band.
    hate_sum: float
