"""The screen: which swear words and slurs a text holds."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from classifier.normalise import Normalised, normalise
from classifier.verdict import Category, Match, Severity

_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, slots=True)
class Term:
    word: str
    category: Category
    severity: Severity


class Lexicon:
    def __init__(self, terms: Iterable[Term], allowed: Iterable[str] = ()) -> None:
        skipped = {normalise(word).text for word in allowed}
        self._terms = {
            word: term for term in terms if (word := normalise(term.word).text) not in skipped
        }

    @staticmethod
    @cache
    def load() -> "Lexicon":
        terms = []
        for section in files(__name__).joinpath("terms.txt").read_text("utf-8").split("[")[1:]:
            heading, words = section.split("]")
            category, severity = heading.split()
            terms += [
                Term(word, Category(category), Severity[severity.upper()]) for word in words.split()
            ]
        return Lexicon(terms)

    def find(self, normalised: Normalised) -> tuple[Match, ...]:
        return tuple(
            Match(term.word, term.category, term.severity, *normalised.span(*found.span()))
            for found in _WORD.finditer(normalised.text)
            if (term := self._terms.get(found[0]))
        )


def is_bare_slur(normalised: Normalised, matches: Sequence[Match]) -> bool:
    """Whether the text is a severe slur with next to no other words."""
    slurs = sum(match.severity is Severity.SEVERE for match in matches)
    return slurs > 0 and len(_WORD.findall(normalised.text)) - slurs <= 2


def is_everyday_word(word: str) -> bool:
    from classifier.normalise.english import english

    return normalise(word).text in english()
