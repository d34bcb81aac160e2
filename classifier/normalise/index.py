"""Find the best word that fits a pattern, in time that does not depend on how vague it is."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from classifier.normalise.glyphs import MASKS, readings


class WordIndex:
    """Holds the words of each length as bit sets: one for each letter at each position."""

    def __init__(self, best_first: Iterable[str]) -> None:
        self._words: dict[int, list[str]] = defaultdict(list)
        for word in best_first:
            self._words[len(word)].append(word)
        self._columns: dict[tuple[int, int], dict[str, int]] = {}

    def best(self, pattern: Sequence[str]) -> str | None:
        """The first word that the pattern's glyphs could spell. An item may hold several."""
        words = self._words.get(len(pattern))
        if not words:
            return None
        fitting = -1
        for position, glyphs in enumerate(pattern):
            if glyphs in MASKS:
                continue
            column = self._columns.get((len(pattern), position)) or self._build(words, position)
            here = 0
            for glyph in glyphs:
                for letter in readings(glyph) or glyph.lower():
                    here |= column.get(letter, 0)
                if not glyph.isascii():
                    here |= column.get(glyph.lower(), 0)
            fitting &= here
            if not fitting:
                return None
        return words[(fitting & -fitting).bit_length() - 1]

    def _build(self, words: list[str], position: int) -> dict[str, int]:
        length = len(words[0])
        letters = "".join(words)[position::length][::-1]
        zeros = dict.fromkeys(map(ord, set(letters)), "0")
        column: dict[str, int] = {}
        for letter in set(letters):
            bits = int(letters.translate(zeros | {ord(letter): "1"}), 2)
            # A word in another script may be disguised with Latin look-alikes.
            for key in letter if letter.isascii() else letter + readings(letter):
                column[key] = column.get(key, 0) | bits
        self._columns[length, position] = column
        return column
