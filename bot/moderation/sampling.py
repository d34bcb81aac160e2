"""Which unflagged messages are drawn for review, to measure what is missed."""

from bot.domain.settings import Settings
from classifier.verdict import Verdict


def sample_chance(verdict: Verdict, settings: Settings) -> float:
    return settings.sample_rate
