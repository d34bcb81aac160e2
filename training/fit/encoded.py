"""Rows encoded once, so that many heads can be tried on them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from classifier import Classifier
from classifier.first_stage import FirstStage
from classifier.judge import Reading
from classifier.pair import Floats, Head, Heads
from training.corpora import Row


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
