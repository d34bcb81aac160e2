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
# A short rare word can fit a pattern by chance; one this long does not.
_LONG_ENOUGH = 5


class Vocabulary:
    """English, and before it the sought words: those that a writer has reason to hide."""

    def __init__(self, likely: Iterable[str], rare: Iterable[str] = ()) -> None:
        self.likely = dict.fromkeys(likely)
        self.sought = self.likely | dict.fromkeys(rare)
        # "th*t" is "that" and not a rare insult, but "wh*re" is not "where".
        self._first = WordIndex(
            self.likely | dict.fromkeys(islice(english(), FREQUENT // 2)) | self.sought
        )

    def __contains__(self, word: str) -> bool:
        return word in self.sought or word in english()

    def is_common(self, word: str) -> bool:
        return word in self.sought or rank(word) < COMMON

    def read(self, pattern: Sequence[str]) -> str | None:
        """The likeliest word that the pattern could spell."""
        word = self._first.best(pattern) or _english_index().best(pattern)
        return word if word and (self.is_common(word) or len(word) >= _LONG_ENOUGH) else None

    def read_sought(self, pattern: Sequence[str]) -> str | None:
        word = self._first.best(pattern)
        return word if word in self.sought else None

    def read_likely(self, pattern: Sequence[str]) -> str | None:
        word = self._first.best(pattern)
        return word if word in self.likely else None


@cache
def default_vocabulary() -> Vocabulary:
    return Vocabulary(hidden_words(), profane_words())


@cache
def _english_index() -> WordIndex:
    return WordIndex(english())
