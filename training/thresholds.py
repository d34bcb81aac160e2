"""The rule that sets the default policy's three thresholds from dev scores."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from classifier.verdict import Thresholds

Chances = NDArray[np.float64]

_CANDIDATES = np.arange(2, 100) / 100
# For each action, the largest share of each dev set's harmless rows that may reach it. These lie
# inside the product's limits, since a dev set is only a sample. Dynahate's harmless rows were
# written to fool a model; "slurs" are those of them that quote or reclaim one.
FALSE_ALARMS = {
    "review": {"goemotions": 0.005, "ubuntu_irc": 0.0008, "regression": 0.05},
    "warn": {"goemotions": 0.0008, "ubuntu_irc": 0.0004, "dynahate": 0.02, "slurs": 0.05},
    "delete": {"goemotions": 0.0004, "ubuntu_irc": 0.0, "dynahate": 0.01, "regression": 0.003},
}
# The share of plainly hateful rows that is enough to delete.
DELETED = 0.75


def choose_thresholds(
    hateful: Mapping[str, Chances], harmless: Mapping[str, Chances]
) -> Thresholds:
    """From the scores of each dev set's hateful and harmless rows. False alarms outrank recall."""

    def lowest(action: str, floor: float) -> float:
        allowed = floor <= _CANDIDATES
        for name, limit in FALSE_ALARMS[action].items():
            allowed &= _shares_reaching(harmless[name]) <= limit
        return float(_CANDIDATES[allowed][0] if allowed.any() else _CANDIDATES[-1])

    gain = _shares_reaching(hateful["dynahate"]) - _shares_reaching(harmless["dynahate"])
    review = lowest("review", _CANDIDATES[gain.argmax()])
    # The bot acts alone only on what is more likely hate than not.
    warn = lowest("warn", max(review, 0.5))
    enough = _CANDIDATES[_shares_reaching(hateful["regression"]) >= DELETED]
    return Thresholds(review, warn, lowest("delete", enough.max(initial=warn)))


def _shares_reaching(scores: Chances) -> Chances:
    shares: Chances = (scores[:, None] >= _CANDIDATES).sum(axis=0) / max(1, len(scores))
    return shares
