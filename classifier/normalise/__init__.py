"""Undo disguises, so that the lexicon and the model read what a person would."""

import re
import unicodedata

from classifier.normalise.emojis import name_emoji
from classifier.normalise.markup import strip_markup
from classifier.normalise.rewrite import Normalised

__all__ = ["Normalised", "normalise"]

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_PUNCTUATION = str.maketrans("‘’“”–—", "''\"\"--")
_STRETCH = re.compile(r"([a-z])\1\1+")
_SPACE = re.compile(r"\A\s+|\s{2,}|[^\S \n]|\s\Z")


def normalise(text: str) -> Normalised:
    draft = Normalised(text)
    if not text.isascii():
        draft.apply(name_emoji(text))
        draft.replace(_NOT_ASCII, _fold)
    strip_markup(draft)
    draft.text = draft.text.lower()
    draft.replace(_STRETCH, lambda found: found[1] * 2)
    draft.replace(_SPACE, _one_space)
    return draft


def _fold(found: re.Match[str]) -> str:
    if unicodedata.category(found[0]) in ("Cf", "Cs") or "\u0300" <= found[0] <= "\u036f":
        return ""
    plain = unicodedata.normalize("NFKD", found[0]).translate(_PUNCTUATION)
    return plain.encode("ascii", "ignore").decode() or found[0].replace("\ufe0f", "")


def _one_space(found: re.Match[str]) -> str:
    if found.start() == 0 or found.end() == len(found.string):
        return ""
    return "\n" if "\n" in found[0] else " "
