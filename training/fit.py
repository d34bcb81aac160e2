"""Turns an exported encoder into a finished model: heads, calibration, thresholds, first stage.

Everything here is measured through the classifier as it is served, and chosen on dev rows.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from classifier import Classifier
from classifier.bundle import Bundle
from classifier.calibration import Calibration, logit
from classifier.first_stage import FirstStage
from classifier.judge import Reading
from classifier.pair import Floats, Head, Heads
from classifier.verdict import Route, Severity
from training.corpora import Corpora, Row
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
# What the offence head is refitted on: (offensive rows, inoffensive rows).
_OFFENCE_ROWS = {
    "surge_toxicity": (500, 500),
    "convabuse": (500, 600),
    "cad": (700, 300),
    "davidson": (400, 300),
    "goemotions": (0, 800),
    "ubuntu_irc": (0, 200),
}
# Inverse strength of the pull towards the head that was trained with the encoder.
_FREEDOM = 0.003
# The shares of true flags, and of offensive texts, that the first stage must pass on.
_KEPT = (0.994, 0.98)


@dataclass(frozen=True)
class Encoded:
    """A row as the heads see it."""

    row: Row
    reading: Reading
    # One for each window.
    features: list[Floats]

    def raw(self, head: Head) -> float:
        pairs = zip(self.features, self.reading.windows, strict=True)
        return max(head.raw(features, window.text) for features, window in pairs)

    def log_odds(self, heads: Heads) -> tuple[float, float]:
        hate, offensive = (
            head.calibration.log_odds(self.raw(head))
            for head in (heads.hate(self.reading.route), heads.offensive)
        )
        return hate, offensive

    def served(self, heads: Heads, stage: FirstStage) -> float:
        """The log-odds of hate, or none at all if the first stage clears the text."""
        windows = self.reading.windows
        cleared = not self.reading.matches and all(stage.clear(w.tokens) for w in windows)
        return -np.inf if cleared else self.log_odds(heads)[0]


def encode(classifier: Classifier, rows: Iterable[Row]) -> list[Encoded]:
    """Rows that normalise to nothing are left out."""
    read = [(row, reading) for row in rows if (reading := classifier.read(row.text)).windows]
    features = classifier.encoder.encode(w.tokens for _, reading in read for w in reading.windows)
    return [
        Encoded(row, reading, [features[window.tokens] for window in reading.windows])
        for row, reading in read
    ]


def dev_rows(corpora: Corpora) -> dict[str, list[Row]]:
    sets = {}
    for name in LIVE_TRAFFIC:
        rows = written.regression_rows() if name == "regression" else corpora.rows(name, "dev")
        sets[name] = Random(0).sample(rows, min(len(rows), _MOST_DEV_ROWS.get(name, len(rows))))
    return sets


def offence_rows(pools: dict[str, list[Row]]) -> list[Row]:
    """Training rows whose offence was judged for itself. In the mixture, most offence is hate."""
    rng, rows = Random(0), []
    for name, sizes in _OFFENCE_ROWS.items():
        labelled = [row for row in pools[name] if row.offensive is not None]
        rude = [row for row in labelled if (row.offensive or 0) > 0.5 and not row.is_hate]
        polite = [row for row in labelled if row.offensive == 0]
        for part, size in zip((rude, polite), sizes, strict=True):
            rows += rng.sample(part, min(size, len(part)))
    return rows


def fit(
    draft: Bundle,
    train: Sequence[Encoded],
    offence: Sequence[Encoded],
    dev: dict[str, list[Encoded]],
) -> Bundle:
    live = [(item, LIVE_TRAFFIC[name] / len(dev[name])) for name in dev for item in dev[name]]

    def side(route: Route) -> Head:
        own = [item for item in train if item.reading.route is route]
        traffic = [(item, share) for item, share in live if item.reading.route is route]
        return _calibrated(_refitted(draft.heads.hate(route), own, "hate"), traffic, "hate")

    offensive = _refitted(draft.heads.offensive, offence, "offensive")
    heads = Heads(
        screened=side(Route.SCREENED),
        unscreened=side(Route.UNSCREENED),
        offensive=_calibrated(offensive, live, "offensive"),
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
        stage = _limited(draft.first_stage, heads, thresholds.review, live)
    return replace(draft, heads=heads, thresholds=thresholds, first_stage=stage)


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


def _refitted(head: Head, items: Sequence[Encoded], label: str) -> Head:
    """The head adjusted to these rows, but held near what it was."""
    items = [item for item in items if getattr(item.row, label) is not None]
    items = [item for item in items if len(item.features) == 1]
    # Scaled up, the old score escapes the penalty, which then falls on the change alone.
    scale = 10
    inputs = [np.append(item.features[0], scale * item.raw(head)) for item in items]
    targets = [getattr(item.row, label) for item in items]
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


def _limited(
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
