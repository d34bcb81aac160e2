"""One character at a time: invisible ones, styled alphabets, accents and zalgo."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from anyascii import anyascii

from classifier.normalise.glyphs import is_latin
from classifier.normalise.rewrite import Edit, Normalised

_RIGHT_TO_LEFT = re.compile("\u202e([^\u202c\n]*+)")
_UNUSUAL = re.compile(r"[^\t-\r -~]+")
_PLAIN = dict(zip("´‘’“”–—‐‑\u2800", "'''\"\"---- ", strict=True))
# Blank fillers, variation selectors, and the combining marks that belong to no one script.
_DECORATION = re.compile(
    "[\u0300-\u036f\u0483-\u0489\u115f\u1160\u17b4\u17b5\u180b-\u180f\u1ab0-\u1aff\u1dc0-\u1dff"
    "\u2065\u20d0-\u20ff\u3164\ufe00-\ufe0f\ufe20-\ufe2f\uffa0\U000e0000-\U000e0fff]"
)
_STYLED_LETTER = re.compile(r"\bLATIN\b.*\bLETTER\b|^REGIONAL INDICATOR")
# No script stacks more marks than this on a letter.
_MOST_MARKS = 3


def undo_reversal(draft: Normalised) -> None:
    """Text after a right-to-left override is typed backwards, but shown forwards."""
    draft.replace(_RIGHT_TO_LEFT, lambda found: found[1][::-1])


def fold_characters(draft: Normalised) -> None:
    draft.apply(_edits(draft.text))


def _edits(text: str) -> Iterator[Edit]:
    for run in _UNUSUAL.finditer(text):
        # Each cluster is a character with its marks, so that a span never splits the two.
        start = run.start() - (run.start() > 0 and _is_mark(run[0][0]))
        for end in range(start + 1, run.end() + 1):
            if end == run.end() or not _is_mark(text[end]):
                cluster = text[start:end]
                folded = _fold(cluster) if len(cluster) == 1 else _fold_cluster(cluster)
                if folded != cluster:
                    yield start, end, folded
                start = end


def _is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


def _fold_cluster(cluster: str) -> str:
    base = _fold(cluster[0])
    if base.isascii():
        return base
    composed = unicodedata.normalize("NFC", cluster) if len(cluster) <= _MOST_MARKS else ""
    if len(composed) == 1:
        return composed
    return base + "".join(map(_fold, cluster[1 : 1 + _MOST_MARKS]))


@lru_cache(maxsize=16384)
def _fold(character: str) -> str:
    category = unicodedata.category(character)
    if character in _PLAIN:
        return _PLAIN[character]
    if character.isspace():
        return character
    if category in ("Cc", "Cf", "Cs") or _DECORATION.match(character):
        return ""
    plain = unicodedata.normalize("NFKC", character)
    if len(plain) == 1 and is_latin(plain):
        return anyascii(plain) or plain
    if _STYLED_LETTER.search(unicodedata.name(character, "")):
        return anyascii(character).strip("()")
    if plain.isascii():
        # A sign such as "™" must not become the end of the word before it.
        return f" {plain} " if category == "So" else plain
    return plain if len(plain) == 1 else character
