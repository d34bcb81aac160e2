"""The words that a disguise may be read as."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice

from classifier.normalise.english import (
    COMMON,
    FREQUENT,
    english,
    hidden_words,
    profane_words,
    rank,
)
from classifier.normalise.index import WordIndex

LONGEST_WORD = 32
# A short rare word can fit a pattern by chance; one this long seldom does.
_LONG_ENOUGH = 5


class Vocabulary:
    """English, and before it the sought words: those that a writer has reason to hide.

    A likely one beats any English word ("wh*re" is not "where"), and a rare one only the less
    frequent ("th*t" is "that").
    """

    def __init__(self, likely: Iterable[str], rare: Iterable[str] = ()) -> None:
        self.likely = dict.fromkeys(likely)
        self.sought = self.likely | dict.fromkeys(rare)
        self._likely = WordIndex(self.likely)
        self._rare = WordIndex(word for word in self.sought if word not in self.likely)

    def __contains__(self, word: str) -> bool:
        return word in self.sought or word in english()

    def opening(self, word: str) -> str:
        """The longest sought word of four letters or more that begins this one, or nothing."""
        prefixes = (word[:end] for end in range(min(len(word), LONGEST_WORD), 3, -1))
        return next((prefix for prefix in prefixes if prefix in self.sought), "")

    def read(self, pattern: Sequence[str]) -> str | None:
        """The likeliest word that the pattern could spell."""
        if word := self.read_sought(pattern):
            return word
        word = _english_index().best(pattern)
        return word if word and (rank(word) < COMMON or len(word) >= _LONG_ENOUGH) else None

    def read_sought(self, pattern: Sequence[str]) -> str | None:
        if word := self.read_likely(pattern):
            return word
        word = self._rare.best(pattern)
        return word if word and _frequent_index().best(pattern) in (None, word) else None

    def read_likely(self, pattern: Sequence[str]) -> str | None:
        return self._likely.best(pattern)


@cache
def default_vocabulary() -> Vocabulary:
    return Vocabulary(hidden_words(), profane_words())


@cache
def _english_index() -> WordIndex:
    return WordIndex(english())


@cache
def _frequent_index() -> WordIndex:
    return WordIndex(islice(english(), FREQUENT // 2))
