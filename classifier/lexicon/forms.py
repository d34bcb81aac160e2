"""Words made from the terms: respellings ("biitch", "muthaphukka") and compounds ("shitgoblin")."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from classifier.lexicon.term import Term
from classifier.normalise.english import english, rank
from classifier.normalise.vocabulary import LONGEST_WORD

_SOUNDS = {"ph": "f", "ck": "kk", "cc": "kk", "q": "k", "z": "s", "v": "u", "y": "i"}
_SOUND = re.compile("|".join(_SOUNDS))
_SLURRED_ENDING = re.compile(r"(?<=..[^aeiou])(?:ah?|uh|[aiou]r)(?=s?$)|(?<=...in)g$")
_REPEAT = re.compile(r"(.)\1+")
# Shorter terms sound like too many names and foreign words.
_SHORTEST_RESPELT = 6
_PART_RANK = 12_000


class Forms:
    def __init__(self, terms: Mapping[str, Term], lists: Mapping[str, Sequence[str]]) -> None:
        self._terms = terms
        self._roots = frozenset(lists["roots"])
        self._endings = frozenset(lists["endings"])
        self._partners = frozenset(lists["partners"])
        self._unmistakable = re.compile("|".join(lists["unmistakable"]))
        self._stems = {
            stem: terms[min((word for word in terms if word.startswith(stem)), key=len)]
            for stem in lists["unmistakable"]
        }
        self._by_sound: dict[str, list[str]] = {}
        for word in terms:
            if len(word) >= _SHORTEST_RESPELT or word in self._roots or word in self._stems:
                self._by_sound.setdefault(_sound(word), []).append(word)
        self._parts = {word for word in terms if len(word) > 2}
        self._openings = {word[:3] for word in self._parts}
        self._remembered = lru_cache(maxsize=50_000)(self._derive)

    def term_of(self, word: str) -> Term | None:
        if word in english() or not word.isascii():
            return None
        return self._remembered(word) if len(word) <= LONGEST_WORD else self._inside(word)

    def _derive(self, word: str) -> Term | None:
        word = word.strip("0123456789")
        if len(word) < 4 or (word in english() and word not in self._terms):
            return None
        return (
            self._terms.get(word)
            or self._respelt(word)
            or self._compound(word)
            or self._inside(word)
        )

    def _respelt(self, word: str) -> Term | None:
        for listed in self._by_sound.get(_sound(word), ()):
            # Letters may be added but not lost: "Niger" is not a slur.
            if len(listed) > 7 or _keeps_doubles(word, listed):
                return self._terms[listed]
        return None

    def _inside(self, word: str) -> Term | None:
        found = self._unmistakable.search(word)
        return self._stems[found[0]] if found and "snigger" not in word else None

    def _compound(self, word: str) -> Term | None:
        found = [
            part
            for start in range(len(word) - 2)
            if word[start : start + 3] in self._openings
            for end in range(len(word), start + 2, -1)
            if (part := word[start:end]) in self._parts
            and self._fits(word[:start], part, ending=False)
            and self._fits(word[end:], part, ending=True)
        ]
        worst = max(found, key=lambda part: (self._terms[part].severity, len(part)), default="")
        return self._terms.get(worst)

    def _fits(self, rest: str, term: str, *, ending: bool, pieces: int = 3) -> bool:
        """Whether what stands on one side of a term is made of parts that go with it."""
        is_root = term in self._roots
        if not rest or (ending and is_root and rest in self._endings):
            return True
        for cut in range(len(rest), 1, -1) if pieces else ():
            piece, after = rest[:cut], rest[cut:]
            if (
                piece in self._partners
                or (piece in self._parts and (len(piece) > 3 or piece == "ass"))
                or (is_root and rank(piece) < (_PART_RANK if cut > 3 else 1000 if cut > 2 else 60))
            ) and (
                (ending and after in ("s", "z", "es", "ed", "er", "ers", "ing", "in"))
                or self._fits(after, term, ending=ending, pieces=pieces - 1)
            ):
                return True
        return False


def _spelt_by_ear(word: str) -> str:
    return _SOUND.sub(lambda found: _SOUNDS[found[0]], word)


def _sound(word: str) -> str:
    squeezed = _REPEAT.sub(r"\1", _spelt_by_ear(word))
    return _SLURRED_ENDING.sub(lambda found: "" if found[0] == "g" else "er", squeezed)


def _keeps_doubles(word: str, listed: str) -> bool:
    spelt = _spelt_by_ear(word)
    return all(found[0] in spelt for found in _REPEAT.finditer(_spelt_by_ear(listed)))
