"""The rule that sets the default policy's three thresholds from dev scores."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from classifier.verdict import Thresholds

Scores = Mapping[str, NDArray[np.float64]]
Labels = Mapping[str, NDArray[np.bool_]]

_CANDIDATES = np.arange(2, 100) / 100
# For each action, the largest share of each dev set's harmless rows that may reach it.
# These lie inside the product's limits, since a dev set is only a sample.
FALSE_ALARMS = {
    "review": {"goemotions": 0.005, "ubuntu_irc": 0.0008, "regression": 0.05},
    "warn": {"goemotions": 0.0012, "ubuntu_irc": 0.0004, "regression": 0.01},
    "delete": {"goemotions": 0.0006, "ubuntu_irc": 0.0, "regression": 0.003},
}


def choose_thresholds(scores: Scores, hateful: Labels) -> Thresholds:
    """Each is the lowest that its limits allow; review rises further if Dynahate gains by it."""

    def lowest(action: str, floor: float) -> float:
        allowed = floor <= _CANDIDATES
        for name, limit in FALSE_ALARMS[action].items():
            allowed &= _shares_reaching(scores[name][~hateful[name]]) <= limit
        return float(_CANDIDATES[allowed][0] if allowed.any() else _CANDIDATES[-1])

    dynahate, is_hate = scores["dynahate"], hateful["dynahate"]
    gain = _shares_reaching(dynahate[is_hate]) - _shares_reaching(dynahate[~is_hate])
    review = lowest("review", _CANDIDATES[gain.argmax()])
    # The bot acts alone only on what is more likely hate than not.
    warn = lowest("warn", max(review, 0.5))
    return Thresholds(review, warn, lowest("delete", warn))


def _shares_reaching(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    shares: NDArray[np.float64] = (scores[:, None] >= _CANDIDATES).mean(axis=0)
    return shares
