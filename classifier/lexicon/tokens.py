"""Cut normalised text into the units that terms are made of."""

import re
from typing import NamedTuple

from classifier.normalise import Normalised
from classifier.normalise.lookalikes import UNSPACED

# Hebrew, Arabic and Indic vowel signs, which `\w` leaves out.
_VOWEL_SIGNS = "\u0591-\u05c7\u0610-\u061a\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_WORD = rf"(?:[^\W_{UNSPACED}]++|[{_VOWEL_SIGNS}])++"
# Any other character stands alone, except those that merely join or stress words.
_UNIT = re.compile(rf"{_WORD}|[^\s_*'-]")
_ASCII_UNIT = re.compile(r"[a-z0-9]+|[^\s_*'-]")
_EMOJI_OR_UNIT = re.compile(rf"(:[a-z0-9 ]++:)|{_UNIT.pattern}")


class Token(NamedTuple):
    text: str
    start: int
    end: int


def units(text: str) -> list[str]:
    """Words and signs, quickly: with no offsets, and with each emoji as the words of its name."""
    return (_ASCII_UNIT if text.isascii() else _UNIT).findall(text)


def tokenise(normalised: Normalised) -> list[Token]:
    """An emoji is one token, so that no word of its name can match a term."""
    text = normalised.text
    tokens: list[Token] = []
    position = 0
    while found := _EMOJI_OR_UNIT.search(text, position):
        start, position = found.span()
        if found[1] and not _was_one_picture(normalised, start, position):
            position = start + 1
        tokens.append(Token(text[start:position], start, position))
    return tokens


def _was_one_picture(normalised: Normalised, start: int, end: int) -> bool:
    typed = normalised.span(start, start + 1)
    return typed == normalised.span(start, end) and normalised.typed[typed.start] != "<"
