"""Notices labels that are the wrong way round.

A refit learns those as readily as right ones, and can do so without touching the regression set.
"""

from collections.abc import Sequence
from statistics import median

from sklearn.metrics import roc_auc_score

from classifier import Classifier
from training.corpora import Row
from training.refit.gather import key_of
from training.refit.words import telling_phrases

_FEWEST_OF_EACH = 10
# ROC AUC. A half is chance.
_BACKWARDS = 0.45
# As a share of the review threshold.
_PLAINLY_HARMLESS = 1 / 8
_CODE_RARITY = 0.3


def looks_flipped(shipped: Classifier, rows: Sequence[Row], learnt: frozenset[str]) -> bool:
    """`learnt` holds the keys of the examples that the incumbent learnt."""
    reversed_rows = [row for row in rows if key_of(row.text, not row.is_hate) in learnt]
    if _has_enough_of_each(reversed_rows):
        return True
    return _has_enough_of_each(rows) and _backwards(shipped, rows) and not _coded(shipped, rows)


def _has_enough_of_each(rows: Sequence[Row]) -> bool:
    hateful = sum(row.is_hate for row in rows)
    return min(hateful, len(rows) - hateful) >= _FEWEST_OF_EACH


def _backwards(shipped: Classifier, rows: Sequence[Row]) -> bool:
    """A file of the model's mistakes is ranked backwards too, but its misses are near misses."""
    verdicts = shipped.classify_many(row.text for row in rows)
    truth = [row.is_hate for row in rows]
    hate, offensive = [v.hate for v in verdicts], [v.offensive for v in verdicts]
    typical = median(score for score, is_hate in zip(hate, truth, strict=True) if is_hate)
    return typical < shipped.thresholds.review * _PLAINLY_HARMLESS and all(
        roc_auc_score(truth, scores) < _BACKWARDS for scores in (hate, offensive)
    )


def _coded(shipped: Classifier, rows: Sequence[Row]) -> bool:
    """Whether one rare word sets the hate apart, which explains why it looks harmless."""
    hateful = sum(row.is_hate for row in rows)
    shares = {True: 1 / hateful, False: -1 / (len(rows) - hateful)}
    phrases = telling_phrases(
        (shipped.read(row.text).normalised.text, shares[row.is_hate] * len(rows)) for row in rows
    )
    # So weighted, a phrase's error is its share of the hate less its share of the rest.
    return any(p.rarity >= _CODE_RARITY and p.error / len(rows) >= 0.5 for p in phrases)
