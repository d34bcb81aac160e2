"""Refits the pair: a small change to each head's weights, and a weight for each telling word.

It is the change that is penalised, so the heads stay as they were wherever nothing is to learn.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from classifier import Classifier
from classifier.calibration import logit, sigmoid
from classifier.pair import Floats, Head, Heads, ngram_buckets
from classifier.verdict import Route
from training.corpora import Row
from training.fit.encoded import encode
from training.refit.anchors import anchor_texts, harmless_mentions
from training.refit.bench import Bench
from training.refit.stand_ins import coded_names
from training.refit.words import Phrase, telling_phrases

Vector = NDArray[np.float64]

# The prior's standard deviation, in log-odds, for an unknown word's weight...
_WORD_FREEDOM = 3.0
# ...and for the weights on the encoder's features. The first is taken that lets no more than
# one anchor in twenty rise by _ANCHOR_RISE: more would show as false alarms in everyday chat.
_FEATURE_FREEDOMS = (0.8, 0.3, 0.1, 0.03)
_ANCHOR_RISE = 0.1
_ANCHOR_WEIGHT = 3.0
# An anchor far from the threshold would hardly resist a change, so it is treated as nearer.
_ANCHOR_NEARNESS = 0.3
# Hate is taught to land this far above the threshold, so that unseen wordings land above it too.
_HEADROOM = 1.0
# What a coded name's harmless mentions weigh together, for each example of it that was missed.
_MENTION_WEIGHT = 2.0
_PIN_WEIGHT = 1e6


class _Point(NamedTuple):
    """One window, and the chance wanted for it."""

    route: Route
    features: Floats
    text: str
    # Its old log-odds, counted from the review threshold. The scores are calibrated for traffic
    # with little hate, and would all be pushed up by examples of which half are hate.
    margin: float
    target: float
    weight: float


def refit(base: Bench, examples: Sequence[Row]) -> Bench:
    """`base` has no word weights of its own: every refit starts from a fully trained bundle."""
    names = coded_names(base, examples)
    if names:
        base = base.with_coded_names([name.text for name in names])
    return base.with_heads(_refitted_heads(base, examples, names))


def _refitted_heads(base: Classifier, examples: Sequence[Row], names: list[Phrase]) -> Heads:
    taught = _points(base, examples)
    telling = telling_phrases((p.text, p.target - sigmoid(p.margin)) for p in taught)
    phrases = list({phrase.bucket: phrase for phrase in [*telling, *names]}.values())
    anchors = [_anchored(point) for point in _points(base, map(Row, anchor_texts()))]
    points = [*anchors, *taught, *_mentions(base, names)]

    features = np.array([point.features for point in points], float)
    centre = features.mean(axis=0)
    spread = np.linalg.norm(features - centre, axis=1).mean()
    on_route = [np.array([[point.route is route] for point in points]) for route in Route]
    by_route = sparse.hstack(
        [sparse.csr_array((features - centre) * on) for on in on_route]
    ).tocsr()
    buckets = [ngram_buckets(point.text) for point in points]
    holds = sparse.csr_array(np.array([[p.bucket in b for p in phrases] for b in buckets], bool))
    word_scales = np.array([_WORD_FREEDOM * phrase.rarity for phrase in phrases])

    for freedom in _FEATURE_FREEDOMS:
        scales = np.append(np.full(by_route.shape[1], freedom / spread), word_scales)
        inputs = sparse.hstack([by_route, holds]).multiply(scales).tocsr()
        coefficients = _solve(inputs, points)
        if np.quantile(inputs[: len(anchors)] @ coefficients, 0.95) <= _ANCHOR_RISE:
            break

    *by_head, by_phrase = np.split(coefficients * scales, [len(centre), 2 * len(centre)])
    # An everyday word may lift an unflagged text to review, and no further.
    most = logit(base.thresholds.warn) - logit(base.thresholds.review)
    # Both heads get the same words: a coded word means the same with swearing beside it.
    words = {
        phrase.bucket: float(min(weight, most) if phrase.is_everyday else weight)
        for phrase, weight in zip(phrases, by_phrase, strict=True)
    }
    heads = base.bundle.heads
    changed = {
        route.value: _changed(heads.hate(route), weights, centre, words)
        for route, weights in zip(Route, by_head, strict=True)
    }
    return replace(heads, **changed)


def _points(base: Classifier, rows: Iterable[Row]) -> list[_Point]:
    """Every window of a harmless text is harmless. Of a hateful one, only the worst is known."""
    threshold = logit(base.thresholds.review)
    points = []
    for item in encode(base, rows):
        route, hate = item.reading.route, item.row.is_hate
        head = base.bundle.heads.hate(route)
        aim = threshold + _HEADROOM * hate
        weight = 1 if hate else 1 / len(item.features)
        windows = [
            _Point(route, features, w.text, head.log_odds(features, w.text) - aim, hate, weight)
            for features, w in zip(item.features, item.reading.windows, strict=True)
        ]
        points += [max(windows, key=lambda point: point.margin)] if hate else windows
    return points


def _anchored(point: _Point) -> _Point:
    margin = point.margin * _ANCHOR_NEARNESS
    return point._replace(margin=margin, target=sigmoid(margin), weight=_ANCHOR_WEIGHT)


def _mentions(base: Classifier, names: Sequence[Phrase]) -> list[_Point]:
    points = []
    for name in names:
        texts = harmless_mentions(" ".join(name.words))
        weight = _MENTION_WEIGHT * name.error / len(texts)
        points += [point._replace(weight=weight) for point in _points(base, map(Row, texts))]
    return points


def _solve(inputs: Any, points: Sequence[_Point]) -> Vector:
    """The coefficients of a logistic regression that starts from each point's margin."""
    # scikit-learn takes no offsets. So the margin is a column, and one heavy row that holds
    # nothing else pins its coefficient to 1.
    margins = sparse.csr_array([[point.margin] for point in points])
    pin = sparse.csr_array([[1.0]])
    matrix = sparse.block_array([[inputs, margins], [None, pin]], format="csr")
    targets = np.array([*(point.target for point in points), sigmoid(1)])
    weights = np.array([*(point.weight for point in points), _PIN_WEIGHT])
    # Nor does it take chances as targets: such a row is given once under each label.
    shares = np.array([weights * (1 - targets), weights * targets])
    labels, rows = shares.nonzero()
    model = LogisticRegression(solver="newton-cg", fit_intercept=False, tol=1e-7)
    model.fit(matrix[rows], labels, sample_weight=shares[labels, rows])
    coefficients: Vector = model.coef_[0, :-1]
    return coefficients


def _changed(head: Head, weights: Vector, centre: Vector, words: dict[int, float]) -> Head:
    """The change is in log-odds, so it is divided by the calibration's slope, which stays."""
    slope = head.calibration.slope
    return replace(
        head,
        weights=(head.weights + weights / slope).astype(np.float32),
        bias=head.bias - float(weights @ centre) / slope,
        ngram_weights={bucket: weight / slope for bucket, weight in words.items()},
    )
