"""Labelled rows beside the verdicts on them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from classifier import Classifier
from classifier.verdict import Action, Verdict
from training.corpora import Row

Item = TypeVar("Item")


def sample(items: Sequence[Item], size: int) -> list[Item]:
    """The same ones on every run."""
    return Random(0).sample(items, min(size, len(items)))


@dataclass(frozen=True)
class Judged:
    pairs: list[tuple[Row, Verdict]]

    @staticmethod
    def by(classifier: Classifier, rows: Sequence[Row]) -> "Judged":
        verdicts = classifier.classify_many(row.text for row in rows)
        return Judged(list(zip(rows, verdicts, strict=True)))

    @staticmethod
    def together(sets: Iterable["Judged"]) -> "Judged":
        return Judged([pair for judged in sets for pair in judged.pairs])

    def where(self, wanted: Callable[[Row], bool]) -> "Judged":
        return Judged([pair for pair in self.pairs if wanted(pair[0])])

    @property
    def rows(self) -> list[Row]:
        return [row for row, _ in self.pairs]

    @property
    def hateful(self) -> "Judged":
        return self.where(lambda row: row.is_hate)

    @property
    def harmless(self) -> "Judged":
        return self.where(lambda row: not row.is_hate)

    @property
    def truth(self) -> NDArray[np.bool_]:
        return np.array([row.is_hate for row in self.rows], bool)

    @property
    def scores(self) -> NDArray[np.float64]:
        return np.array([verdict.hate for _, verdict in self.pairs])

    def reached(self, action: Action = Action.REVIEW) -> NDArray[np.bool_]:
        """Which rows got this action or a harsher one. By default: which were flagged."""
        return np.array([v.action.harshness >= action.harshness for _, v in self.pairs], bool)

    def share(self, action: Action = Action.REVIEW) -> float:
        return float(self.reached(action).mean())

    def accuracy(self) -> float:
        return float((self.reached() == self.truth).mean())
