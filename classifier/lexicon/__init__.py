"""The screen: which swear words and slurs a text holds."""

from collections.abc import Sequence

from classifier.lexicon.matcher import Lexicon
from classifier.lexicon.term import Term
from classifier.lexicon.tokens import tokenise, units
from classifier.normalise import Normalised, normalise
from classifier.normalise.english import COMMON, FREQUENT, rank
from classifier.verdict import Match, Severity

__all__ = ["Lexicon", "Term", "is_bare_slur", "is_everyday_word"]

_MOST_OTHER_WORDS = 2


def is_bare_slur(normalised: Normalised, matches: Sequence[Match]) -> bool:
    """Whether the text is a severe slur with next to no other words.

    Repeats, swearing, numbers, emoji and punctuation give no context, so they do not count.
    """
    if all(match.severity is not Severity.SEVERE for match in matches):
        return False
    matched = {position for match in matches for position in range(match.start, match.end)}
    others: set[str] = set()
    for word, start, end in tokenise(normalised):
        if word[0].isalpha() and normalised.span(start, end).start not in matched:
            others.add(word)
            if len(others) > _MOST_OTHER_WORDS:
                return False
    return True


def is_everyday_word(word: str) -> bool:
    """Whether innocent English often holds this word or phrase, so that it makes a poor term."""
    normalised = normalise(word)
    words = units(normalised.text)
    limit = COMMON if len(words) == 1 else FREQUENT // 3
    is_common = bool(words) and all(rank(each) < limit for each in words)
    return is_common and not Lexicon.load().find(normalised)
