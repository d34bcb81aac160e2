"""Find terms as whole words and phrases."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from classifier.lexicon.term import Term
from classifier.lexicon.tokens import Token, tokenise, units
from classifier.normalise import Normalised, Vocabulary, normalise
from classifier.normalise.broken import may_hold_halves
from classifier.normalise.english import english, plural, rank
from classifier.verdict import Match

_Value = TypeVar("_Value")


class _Phrases(Generic[_Value]):
    """Sequences of tokens, each with its plural."""

    def __init__(self, entries: Iterable[tuple[str, _Value]]) -> None:
        listed = {key: value for phrase, value in entries if (key := _tokens_of(phrase))}
        derived = {form: value for key, value in listed.items() for form in _other_forms(key)}
        self.values = derived | listed
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for key in self.values:
            self._lengths[key[0]].add(len(key))

    def starting_at(self, words: list[str], index: int) -> Iterator[tuple[int, _Value]]:
        """The end and value of each phrase that starts here, longest first."""
        for length in sorted(self._lengths.get(words[index], ()), reverse=True):
            key = tuple(words[index : index + length])
            if len(key) == length and key in self.values:
                yield index + length, self.values[key]


def _tokens_of(phrase: str) -> tuple[str, ...]:
    if phrase.isascii() and phrase.islower() and phrase.replace(" ", "").isalpha():
        return tuple(phrase.split())
    return tuple(token.text for token in tokenise(normalise(phrase)))


def _other_forms(key: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    if not all(word.isascii() and word.isalpha() for word in key):
        return
    many = plural(key[-1])
    # The plural of a short word is often another word: "hi", "his".
    if len(key) > 1 or len(key[0]) > 3 or (len(key[0]) > 1 and rank(many) > 3000):
        yield (*key[:-1], many)
    for joined in ("".join(key), "".join(key[:-1]) + many):
        if len(key) > 1 and len(joined) > 5 and joined not in english():
            yield (joined,)


class Lexicon:
    """A list of terms, found through their disguises."""

    def __init__(self, terms: Iterable[Term], allowed: Iterable[str] = ()) -> None:
        self._terms = _Phrases((term.word, term) for term in terms)
        self._allowed = _Phrases((phrase, True) for phrase in allowed)
        # A text without the rarest word of any term needs no closer look.
        self._keywords = {max(units(" ".join(key)), key=_rarity) for key in self._terms.values}
        words = [word for key in self._terms.values for word in key if word.isalnum()]
        self._vocabulary = Vocabulary(word for word in words if word in self._keywords)

    @staticmethod
    def load() -> "Lexicon":
        """The shipped lexicon."""
        from classifier.lexicon.shipped import shipped  # It extends this class.

        return shipped()

    def find(self, normalised: Normalised) -> tuple[Match, ...]:
        """The terms in the text, in order, with offsets into the text as typed."""
        if not self._keywords:
            return ()
        if normalised.suspect or may_hold_halves(normalised.text, self._vocabulary):
            # The first reading knew nothing of these terms.
            normalised = normalise(normalised.typed, self._vocabulary)
        if self._keywords.isdisjoint(units(normalised.text)):
            return ()
        return tuple(match for match, _ in self._scan(normalised, tokenise(normalised)))

    def _scan(self, normalised: Normalised, tokens: list[Token]) -> Iterator[tuple[Match, int]]:
        """Each match, with the index of its first token."""
        words = [token.text for token in tokens]
        matched_to = allowed_to = 0
        for index, word in enumerate(words):
            for end, _ in self._allowed.starting_at(words, index):
                allowed_to = max(allowed_to, end)
            if index < matched_to:
                continue
            end, term = next(self._terms.starting_at(words, index), None) or (
                index + 1,
                self._derive(word),
            )
            if term and end > allowed_to:
                matched_to = end
                span = normalised.span(tokens[index].start, tokens[end - 1].end)
                yield Match(term.word, term.category, term.severity, *span), index

    def _derive(self, word: str) -> Term | None:
        """The term from which an unlisted word is made."""
        return None


def _rarity(word: str) -> tuple[bool, int]:
    return word.isalnum(), rank(word)
