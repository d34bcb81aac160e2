"""Words made from the terms: inflections, respellings ("biitchez") and compounds ("shitgoblin")."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from classifier.lexicon.term import Term
from classifier.normalise.english import COMMON, english, rank
from classifier.normalise.glyphs import FROM_LEET
from classifier.normalise.vocabulary import LONGEST_WORD

_SOUNDS = {"ph": "f", "ck": "kk", "ch": "ch", "c": "k", "q": "k", "z": "s", "v": "u", "y": "i"}
_SOUND = re.compile("|".join(_SOUNDS))
_SLURRED_ENDING = re.compile(r"(?<=..[^aeiou])(?:ah?|uh|[aiou]r)(?=s?$)|(?<=...in)g$")
# It has more spellings than can be listed.
_MOTHERFUCKER = re.compile(
    r"m[aou]{0,2}(?:th|dd?|v|h)[aeou]?[hr]?(?:f|ph)[aouv]{0,2}(?:c?k|c{2}|q|g{2})"
)
_REPEAT = re.compile(r"(.)\1+")
_INFLECTIONS = ("s", "z", "es", "ez", "ed", "er", "ers", "ing", "in", "ish", "ism")
# Shorter terms sound like too many names and foreign words.
_SHORTEST_RESPELT = 6
# The rank below which a word of this length may be half of a compound.
_PART_RANKS = {1: 5, 2: 60, 3: 1000}
_MOST_PARTS = 4
_PLAIN_VOWELS = str.maketrans("vy", "ui")


class Forms:
    def __init__(self, terms: Mapping[str, Term], lists: Mapping[str, Sequence[str]]) -> None:
        self._terms = terms
        self._roots = frozenset(lists["roots"])
        self._leaders = frozenset(lists["leaders"])
        self._endings = frozenset(lists["endings"])
        self._partners = frozenset([*lists["partners"], *lists["doers"], *lists["nouns"]])
        self._unmistakable = re.compile("|".join(lists["unmistakable"]))
        self._by_sound: dict[str, list[str]] = {}
        for word in terms:
            if len(word) >= _SHORTEST_RESPELT or word in self._roots or self.is_unmistakable(word):
                self._by_sound.setdefault(_sound(word), []).append(word)
        self._parts = {word for word in terms if len(word) > 2}
        self._openings = {word[:3] for word in self._parts}
        self._remembered = lru_cache(maxsize=50_000)(self._derive)

    def term_of(self, word: str) -> Term | None:
        """The term from which a word outside the dictionary is made."""
        if word in english() or not word.isascii():
            return None
        return self._remembered(word) if len(word) <= LONGEST_WORD else self._inside(word)

    def is_unmistakable(self, word: str) -> bool:
        return bool(self._unmistakable.search(word)) and "snigger" not in word

    def _derive(self, word: str) -> Term | None:
        if word.isalpha():
            return self._from_letters(word)
        if sum(map(str.isalpha, word)) < 4:
            return None
        # Digits may be a user name's number, or letters.
        unnumbered, letters = word.strip("0123456789"), word.translate(FROM_LEET)
        return self._from_letters(unnumbered) or self._from_letters(letters)

    def _from_letters(self, word: str) -> Term | None:
        if len(word) < 4 or (word in english() and word not in self._terms):
            return None
        if _MOTHERFUCKER.match(word):
            return self._terms["motherfucker"]
        return (
            self._terms.get(word)
            or self._respelt(word)
            or self._compound(word)
            or self._inside(word)
            or next(filter(None, map(self._terms.get, self._uninflected(word))), None)
            or self._compound(word.replace("ph", "f").translate(_PLAIN_VOWELS))
        )

    def _uninflected(self, word: str) -> Iterator[str]:
        for ending in _INFLECTIONS:
            stem = word.removesuffix(ending)
            if stem == word:
                continue
            if len(stem) > 4 or (len(stem) > 2 and ending == "z"):
                yield stem
            if len(stem) > 4 and stem[-1] == stem[-2]:
                yield stem[:-1]
            if len(stem) > 6:
                yield from (stem + "e", stem + "er")

    def _respelt(self, word: str) -> Term | None:
        for listed in self._by_sound.get(_sound(word), ()):
            # Letters may be added but not lost: "Niger" is not a slur.
            if len(listed) > 7 or _keeps_doubles(word, listed):
                return self._terms[listed]
        return None

    def _inside(self, word: str) -> Term | None:
        found = self._unmistakable.search(word)
        return self._terms[found[0]] if found and self.is_unmistakable(word) else None

    def _compound(self, word: str) -> Term | None:
        found = [
            part
            for start in range(len(word) - 2)
            if word[start : start + 3] in self._openings
            for end in range(len(word), start + 2, -1)
            if (part := word[start:end]) in self._parts
            and self._fits(word[:start], part, follows=False)
            and self._fits(word[end:], part, follows=True)
        ]
        worst = max(found, key=lambda part: (self._terms[part].severity, len(part)), default="")
        return self._terms.get(worst)

    def _fits(self, rest: str, term: str, *, follows: bool, parts: int = _MOST_PARTS) -> bool:
        """Whether what stands on one side of a term is made of parts that go with it."""
        if not rest or (follows and term in self._roots and rest in self._endings):
            return True
        # A lone "a" is a word only after others: "sonofawhore", but not "Atwater".
        if parts == 0 or (len(rest) == 1 and parts == _MOST_PARTS):
            return False
        return any(
            self._goes_with(rest[:cut], term, follows=follows)
            and (
                (follows and rest[cut:] in _INFLECTIONS)
                or self._fits(rest[cut:], term, follows=follows, parts=parts - 1)
            )
            for cut in range(len(rest), 0, -1)
        )

    def _goes_with(self, part: str, term: str, *, follows: bool) -> bool:
        if part in self._partners or (part in self._parts and (len(part) > 3 or part == "ass")):
            return True
        # Before a vowel, a leader is mostly the first syllable of another word: "assunto".
        leads = follows and term in self._leaders and len(part) > 3 and part[0] not in "aeiou"
        if term in self._roots and len(part) > 4:
            return part in english()
        if leads or term in self._roots or len(term) > 6:
            return rank(part) < _PART_RANKS.get(len(part), COMMON)
        return False


def _spelt_by_ear(word: str) -> str:
    return _SOUND.sub(lambda found: _SOUNDS[found[0]], word)


def _sound(word: str) -> str:
    squeezed = _REPEAT.sub(r"\1", _spelt_by_ear(word))
    return _SLURRED_ENDING.sub(lambda found: "" if found[0] == "g" else "er", squeezed)


def _keeps_doubles(word: str, listed: str) -> bool:
    spelt = _spelt_by_ear(word)
    return all(found[0] in spelt for found in _REPEAT.finditer(_spelt_by_ear(listed)))
