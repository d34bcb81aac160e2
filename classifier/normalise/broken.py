"""A sought word cut into pieces ("bro-ken", "bro ken"), unless the pieces are words themselves."""

import re
from collections.abc import Iterator
from itertools import pairwise
from operator import add

from classifier.normalise.english import COMMON, FREQUENT, english, rank
from classifier.normalise.rewrite import Edit, Normalised
from classifier.normalise.vocabulary import Vocabulary

_SIGN = re.compile(r"[._/^-][^\W_]")
_BROKEN = re.compile(r"(?<![^\W_])[^\W_]++(?:[._/^-]{1,3}+[^\W_]++)++")
_PIECE = re.compile(r"[^\W_]+")


def join_broken(draft: Normalised, vocabulary: Vocabulary) -> None:
    if _SIGN.search(draft.text):
        draft.suspect = True
        draft.replace(_BROKEN, lambda found: _mend(found[0], vocabulary))


def join_halves(draft: Normalised, vocabulary: Vocabulary) -> None:
    """Mend words cut by a space, in text that is already in lower case."""
    if may_hold_halves(draft.text, vocabulary):
        draft.apply(_halves(draft.text, vocabulary))


def may_hold_halves(text: str, vocabulary: Vocabulary) -> bool:
    pieces = _PIECE.findall(text)
    return not vocabulary.likely.keys().isdisjoint(map(add, pieces, pieces[1:]))


def _mend(broken: str, vocabulary: Vocabulary) -> str:
    pieces = _PIECE.findall(broken)
    joined = "".join(pieces)
    if len(joined) < 4 or sum(map(str.isalpha, joined)) < 3:
        return broken
    if min(map(len, pieces)) > 1 and _are_words(pieces):
        return broken
    return vocabulary.read_sought(joined) or broken


def _halves(text: str, vocabulary: Vocabulary) -> Iterator[Edit]:
    done = 0
    for left, right in pairwise(_PIECE.finditer(text)):
        word = left[0] + right[0]
        if (
            len(word) > 4  # Shorter halves are words in too many languages.
            and word in vocabulary.likely
            and left.start() >= done
            and text[left.end() : right.start()] == " "
            and text[left.start() - 1 : left.start()] != "'"
            and not _are_words([left[0], right[0]])
            and not any(len(half) > 3 and half in english() for half in (left[0], right[0]))
        ):
            done = right.end()
            yield left.start(), done, word


def _are_words(pieces: list[str]) -> bool:
    return all(rank(piece.lower()) < (COMMON if len(piece) > 2 else FREQUENT) for piece in pieces)
