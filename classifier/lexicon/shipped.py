"""The shipped lexicon, which also knows its terms' other forms and innocent uses."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from classifier.lexicon.forms import Forms
from classifier.lexicon.matcher import Lexicon
from classifier.lexicon.term import Term
from classifier.lexicon.tokens import Token, tokenise, units
from classifier.normalise import Normalised
from classifier.normalise.english import COMMON, FREQUENT, TERM_FILE, english, rank, read_lists
from classifier.verdict import Category, Match, Severity

_DATA = TERM_FILE.parent
_KEY_LIKE = re.compile(r"[A-Za-z0-9+/=_-]{16,}")
_NAME_BEFORE = re.compile(r"\b([A-Z][a-z]+) \Z")
_NAME_AFTER = re.compile(r" ([A-Z][a-z]+)")
_LONGEST_NAME = 30
# Terms up to this long turn up by chance in keys and hashes.
_LONGEST_ACCIDENT = 4


@cache
def shipped() -> Lexicon:
    return _Shipped()


def shipped_terms() -> Iterator[Term]:
    for category, by_severity in read_lists(TERM_FILE).items():
        for severity, words in by_severity.items():
            for word in words:
                yield Term(word, Category(category), Severity[severity.upper()])


def _crude_pairs(forms: dict[str, list[str]]) -> Iterator[Term]:
    for part in forms["body_parts"]:
        for word in (
            *(f"{part} {doer}" for doer in forms["doers"]),
            *(part + noun for noun in forms["nouns"] if part + noun not in english()),
        ):
            yield Term(word, Category.OTHER, Severity.MILD)


class _Shipped(Lexicon):
    def __init__(self) -> None:
        allowed = read_lists(_DATA / "allowed.toml")
        forms = read_lists(_DATA / "forms.toml")
        super().__init__([*_crude_pairs(forms), *shipped_terms()], allowed["phrases"])
        words = {key[0]: term for key, term in self._terms.values.items() if len(key) == 1}
        self._words = words
        self._forms = Forms(words, forms)
        self._names = frozenset(allowed["names"])
        self._languages = {
            name: (frozenset(lists["markers"]), frozenset(lists.get("harmless", ())))
            for name, lists in read_lists(_DATA / "languages.toml").items()
        }

    def find(self, normalised: Normalised) -> tuple[Match, ...]:
        words = set(units(normalised.text))
        if self._keywords.isdisjoint(words) and not any(
            map(self._forms.term_of, words.difference(english()))
        ):
            return ()
        tokens = tokenise(normalised)
        found = list(self._scan(normalised, tokens))
        if not found:
            return ()
        foreign = self._harmless_in_its_language(words)
        in_keys = _key_positions(normalised.typed)
        return tuple(
            match
            for match, index in found
            if not (foreign is not None and self._is_foreign(tokens[index], match, foreign))
            and not (match.start in in_keys and match.end - match.start <= _LONGEST_ACCIDENT)
            and not (match.term in self._names and _is_name(normalised.typed, match))
        )

    def _derive(self, word: str) -> Term | None:
        return self._forms.term_of(word)

    def _harmless_in_its_language(self, words: set[str]) -> frozenset[str] | None:
        """The terms that are plain words in the text's language; None if that is English."""
        scores = {name: len(markers & words) for name, (markers, _) in self._languages.items()}
        likelier = [name for name, score in scores.items() if score > scores["english"]]
        # Related languages share markers, so the runners-up count too.
        best = [name for name in likelier if 2 * scores[name] >= max(scores.values())]
        if max(scores.values()) < 2 and all(
            rank(word) < FREQUENT or self._words.get(word) or not word.isalpha() for word in words
        ):
            return None  # One marker that is also English, as "hat" is, proves nothing.
        return frozenset().union(*(self._languages[name][1] for name in best)) if best else None

    def _is_foreign(self, token: Token, match: Match, harmless: frozenset[str]) -> bool:
        if token.text in harmless:
            return True
        # Italian "puzzi" and Swedish "slutspel" are not made from English words.
        is_derived = token.text not in self._words and " " not in match.term
        return is_derived and not self._forms.is_unmistakable(token.text)


def _key_positions(typed: str) -> set[int]:
    """The offsets inside keys and hashes: long runs that keep changing case, with digits."""
    return {
        position
        for found in _KEY_LIKE.finditer(typed)
        if any(map(str.isdigit, found[0]))
        and sum(a.islower() and b.isupper() for a, b in pairwise(found[0])) > 1
        for position in range(*found.span())
    }


def _is_name(typed: str, match: Match) -> bool:
    if typed[match.start : match.end] != match.term.title():
        return False
    before = _NAME_BEFORE.search(typed, max(0, match.start - _LONGEST_NAME), match.start)
    after = _NAME_AFTER.match(typed, match.end)
    return any(found and rank(found[1].lower()) >= COMMON for found in (before, after))
