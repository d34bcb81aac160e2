"""Chooses the words and pairs of words that a refit may give weights of their own."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from math import hypot, log
from typing import NamedTuple

from classifier.normalise.english import COMMON, UNKNOWN, rank
from classifier.pair import ngram_buckets

# In standard errors. It takes about eight examples that the model gets wrong the same way.
_EVIDENCE = 2.5
_LEAST_RARITY = 0.05
# Two words meet about this much more often than chance alone would have it.
_PAIRING = 30


class Phrase(NamedTuple):
    words: tuple[str, ...]
    bucket: int
    # From 0 for "they", whose weight would touch all of everyday chat, to 1 for an unknown word.
    rarity: float
    # The sum of the model's errors on the examples that hold it: positive where it misses hate.
    error: float

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def is_everyday(self) -> bool:
        """Whether it has an innocent meaning too, which a file of examples need not show."""
        return all(word.isdigit() or rank(word) < UNKNOWN for word in self.words)


def telling_phrases(errors: Iterable[tuple[str, float]]) -> list[Phrase]:
    """From normalised texts and the model's error on each. The most missed comes first."""
    by_phrase: dict[tuple[str, ...], list[float]] = defaultdict(list)
    for text, error in errors:
        words = re.findall(r"\w+(?:'\w+)?", text)
        for phrase in {*zip(words), *pairwise(words)}:
            by_phrase[phrase].append(error)
    phrases = [
        Phrase(words, bucket, rarity, sum(found))
        for words, found in sorted(by_phrase.items())
        if abs(sum(found)) >= _EVIDENCE * hypot(1, *found)
        and (rarity := _phrase_rarity(words)) >= _LEAST_RARITY
        for bucket in _own_bucket(words)
    ]
    return sorted(phrases, key=lambda phrase: -phrase.error)


def _own_bucket(words: tuple[str, ...]) -> set[int]:
    buckets = ngram_buckets(" ".join(words))
    return buckets.difference(*map(ngram_buckets, words)) if len(words) > 1 else buckets


def _phrase_rarity(words: tuple[str, ...]) -> float:
    # The heads split "don't" into two words, which no frequency list knows.
    if any("'" in word or len(word) == 1 for word in words):
        return 0
    ranks = [rank(word) + 1 for word in words]
    if len(words) == 1:
        return _rarity(ranks[0])
    # A rare word keeps its weight to itself, so that it carries over to new sentences.
    return _rarity(ranks[0] * ranks[1] / _PAIRING) * (1 - _rarity(max(ranks)))


def _rarity(position: float) -> float:
    return min(1.0, log(max(position, 1), COMMON)) ** 6
