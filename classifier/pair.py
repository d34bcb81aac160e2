"""The linear heads over the encoder. They are plain arrays, so a refit needs no torch."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from classifier.calibration import Calibration
from classifier.verdict import Route

Floats = NDArray[np.float32]

NGRAM_BUCKETS = 1 << 20
_WORD = re.compile(r"\w+")


def ngram_buckets(text: str) -> set[int]:
    """The hashes of a normalised text's words and pairs of words."""
    words = _WORD.findall(text)
    ngrams = words + [f"{first} {second}" for first, second in pairwise(words)]
    return {crc32(ngram.encode()) % NGRAM_BUCKETS for ngram in ngrams}


@dataclass(frozen=True, eq=False)
class Head:
    weights: Floats
    bias: float
    calibration: Calibration = field(default_factory=Calibration)
    # By bucket. Lets a refit learn a word that the encoder has never met.
    ngram_weights: dict[int, float] = field(default_factory=dict)

    def ngram_term(self, text: str) -> float:
        if not self.ngram_weights:
            return 0.0
        return sum(self.ngram_weights.get(bucket, 0.0) for bucket in ngram_buckets(text))

    def raw(self, features: Floats, text: str) -> float:
        return float(features @ self.weights) + self.bias + self.ngram_term(text)

    def log_odds(self, features: Floats, text: str) -> float:
        return self.calibration.log_odds(self.raw(features, text))


@dataclass(frozen=True, eq=False)
class Heads:
    """The pair, which score hate, and one more head for offence."""

    screened: Head
    unscreened: Head
    offensive: Head

    def hate(self, route: Route) -> Head:
        return self.screened if route is Route.SCREENED else self.unscreened
