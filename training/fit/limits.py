"""How much may skip the encoder, or its upper layers, for the true flags that it costs."""

from collections.abc import Sequence
from dataclasses import replace
from math import floor

import numpy as np
from scipy.special import expit

from classifier import Classifier
from classifier.bundle import Bundle
from classifier.calibration import logit
from classifier.encoder import ALWAYS_EXIT, MOST_TOKENS_TO_EXIT
from classifier.first_stage import FirstStage
from classifier.pair import Head, Heads
from classifier.verdict import Route
from training.fit.encoded import Encoded, encode

# The shares of true flags, and of offensive texts, that the first stage must pass on.
_KEPT = (0.994, 0.98)


def limited_first_stage(
    stage: FirstStage, heads: Heads, review: float, live: Sequence[tuple[Encoded, float]]
) -> FirstStage:
    """Set the limits, and shift the scores so that what is cleared keeps the pair's mean score."""
    items = [(item, share) for item, share in live if item.reading.route is Route.UNSCREENED]
    shares = np.array([share for _, share in items])
    full = expit([item.log_odds(heads) for item, _ in items])
    quick = np.array(
        [np.max([stage.log_odds(w.tokens) for w in item.reading.windows], 0) for item, _ in items]
    )
    labels = np.array([[item.row.hate or 0, item.row.offensive or 0] for item, _ in items])
    flags = [review, 0.5]
    found = (full >= flags) & (labels > 0.5)
    limits = np.array(
        [
            np.quantile(quick[found[:, k], k], 1 - _KEPT[k]) if found[:, k].any() else -np.inf
            for k in range(2)
        ]
    )
    cleared = (quick < limits).all(axis=1)
    if not cleared.any():
        return stage
    wanted, given = (
        np.average(chances[cleared], axis=0, weights=shares[cleared])
        for chances in (full, expit(quick))
    )
    shift = np.log(wanted / given)
    # Whatever is cleared must score well below a flag.
    limits = np.minimum(limits + shift, [logit(flag / 2) for flag in flags])
    return replace(stage, bias=(stage.bias + shift).astype("f"), limits=limits.astype("f"))


def exit_limit(bundle: Bundle, trained: Head, items: Sequence[Encoded]) -> float:
    """Below every true flag, in the log-odds of the `trained` head, which the graph holds."""
    review = logit(bundle.thresholds.review)
    short = [item for item in items if len(item.reading.windows[0].tokens) <= MOST_TOKENS_TO_EXIT]
    flags = [i.row for i in short if i.row.is_hate and i.log_odds(bundle.heads)[0] >= review]
    guessed = encode(Classifier(replace(bundle, exit_below=ALWAYS_EXIT)), flags)
    if not guessed:
        return bundle.exit_below
    return floor(min(item.raw(trained) for item in guessed) * 10) / 10
