"""From a head's raw score to a chance."""

from dataclasses import dataclass
from math import log, tanh


def sigmoid(log_odds: float) -> float:
    return (1 + tanh(log_odds / 2)) / 2


def logit(chance: float) -> float:
    return log(chance / (1 - chance))


@dataclass(frozen=True, slots=True)
class Calibration:
    """Platt scaling: a straight line from the raw score to the log-odds in live traffic."""

    slope: float = 1.0
    intercept: float = 0.0

    def log_odds(self, raw: float) -> float:
        return self.slope * raw + self.intercept
