"""Clears plainly harmless text without running the encoder."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier.pair import Floats


@dataclass(frozen=True, eq=False)
class FirstStage:
    """Each token sets off some detectors, and the strongest signal of each one counts.

    No weight is negative, so adding words to a text never lowers its scores: padding cannot get
    anything cleared. Every pair of values below is for hate, then offence.
    """

    # [token, detector]
    signals: NDArray[np.uint8]
    # [detector, 2]
    weights: Floats
    bias: Floats
    # A text is cleared if both its scores are below these.
    limits: Floats

    def log_odds(self, tokens: Sequence[int]) -> Floats:
        scores: Floats = self.signals.take(tokens, axis=0).max(axis=0) @ self.weights + self.bias
        return scores

    def clear(self, tokens: Sequence[int]) -> tuple[float, float] | None:
        """The log-odds of hate and of offence, if both are too low to need a closer look."""
        hate, offensive = self.log_odds(tokens).tolist()
        return (hate, offensive) if hate < self.limits[0] and offensive < self.limits[1] else None
