"""Turns an exported encoder into a finished model: heads, calibration, thresholds and limits.

Everything here is measured through the classifier as it is served, and chosen on dev rows.
"""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from classifier.bundle import Bundle
from classifier.calibration import Calibration
from classifier.pair import Head, Heads
from classifier.verdict import Route, Severity
from training.corpora import Corpora, Row
from training.fit.encoded import Encoded
from training.fit.limits import exit_limit, limited_first_stage
from training.mixture import written
from training.thresholds import Chances, choose_thresholds

# The traffic that scores are calibrated for: each dev set's share. About 1% of it is hate.
LIVE_TRAFFIC = {
    "goemotions": 0.62,
    "ubuntu_irc": 0.30,
    "convabuse": 0.03,
    "cad": 0.02,
    "davidson": 0.01,
    "dynahate": 0.012,
    "regression": 0.008,
}
_MOST_DEV_ROWS = {"cad": 1500}
# Inverse strength of the pull towards the head that was trained with the encoder.
_FREEDOM = 0.003


def dev_rows(corpora: Corpora) -> dict[str, list[Row]]:
    sets = {}
    for name in LIVE_TRAFFIC:
        rows = written.regression_rows() if name == "regression" else corpora.rows(name, "dev")
        sets[name] = Random(0).sample(rows, min(len(rows), _MOST_DEV_ROWS.get(name, len(rows))))
    return sets


def fit(draft: Bundle, train: Sequence[Encoded], dev: dict[str, list[Encoded]]) -> Bundle:
    live = [(item, LIVE_TRAFFIC[name] / len(dev[name])) for name in dev for item in dev[name]]

    def side(route: Route) -> Head:
        own = [item for item in train if item.reading.route is route]
        traffic = [(item, share) for item, share in live if item.reading.route is route]
        return _calibrated(_refitted(draft.heads.hate(route), own), traffic, "hate")

    heads = Heads(
        screened=side(Route.SCREENED),
        unscreened=side(Route.UNSCREENED),
        offensive=_calibrated(draft.heads.offensive, live, "offensive"),
    )
    sets = {**dev, "slurs": [item for item in dev["dynahate"] if _holds_slur(item)]}

    def scores(hate: bool) -> dict[str, Chances]:
        return {
            name: expit([item.served(heads, stage) for item in items if item.row.is_hate is hate])
            for name, items in sets.items()
        }

    # The limits depend on what is flagged, and the false alarms on what the limits clear.
    stage = draft.first_stage
    for _ in range(2):
        thresholds = choose_thresholds(hateful=scores(True), harmless=scores(False))
        stage = limited_first_stage(draft.first_stage, heads, thresholds.review, live)
    fitted = replace(draft, heads=heads, thresholds=thresholds, first_stage=stage)
    limit = exit_limit(fitted, draft.heads.unscreened, [item for item, _ in live])
    return replace(fitted, exit_below=limit)


def logistic(
    inputs: ArrayLike, targets: ArrayLike, weights: ArrayLike, freedom: float
) -> tuple[NDArray[np.float64], float]:
    """Coefficients and intercept of a logistic regression whose targets may lie between 0 and 1."""
    inputs, targets = np.asarray(inputs, float), np.asarray(targets, float)
    weights = np.asarray(weights) / np.mean(np.asarray(weights))
    model = LogisticRegression(C=freedom, max_iter=1000).fit(
        np.vstack([inputs, inputs]),
        np.repeat([1, 0], len(inputs)),
        sample_weight=np.concatenate([weights * targets, weights * (1 - targets)]),
    )
    return model.coef_[0], float(model.intercept_[0])


def _holds_slur(item: Encoded) -> bool:
    return any(match.severity is Severity.SEVERE for match in item.reading.matches)


def _refitted(head: Head, items: Sequence[Encoded]) -> Head:
    """The head adjusted to these rows, but held near what it was."""
    items = [item for item in items if item.row.hate is not None and len(item.features) == 1]
    # Scaled up, the old score escapes the penalty, which then falls on the change alone.
    scale = 10
    inputs = [np.append(item.features[0], scale * item.raw(head)) for item in items]
    targets = np.array([item.row.hate for item in items])
    coefficients, intercept = logistic(inputs, targets, np.ones(len(items)), _FREEDOM)
    kept = scale * coefficients[-1]
    weights = (kept * head.weights + coefficients[:-1]).astype(np.float32)
    return Head(weights, float(kept * head.bias + intercept))


def _calibrated(head: Head, traffic: Sequence[tuple[Encoded, float]], label: str) -> Head:
    known = [(item, share) for item, share in traffic if getattr(item.row, label) is not None]
    (slope,), intercept = logistic(
        [[item.raw(head)] for item, _ in known],
        [getattr(item.row, label) for item, _ in known],
        [share for _, share in known],
        freedom=100,
    )
    return replace(head, calibration=Calibration(float(slope), intercept))
