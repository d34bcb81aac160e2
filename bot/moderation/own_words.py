"""A community's own terms and allowed words, matched through all their disguises."""

from collections.abc import Iterable
from functools import lru_cache

from bot.domain.settings import Settings
from bot.moderation.policy import Words
from classifier.lexicon import Lexicon, Term
from classifier.normalise import normalise
from classifier.verdict import Category, Match, Severity, Verdict


@lru_cache(maxsize=1024)
def _lexicon(words: frozenset[str]) -> Lexicon:
    return Lexicon([Term(word, Category.OTHER, Severity.STRONG) for word in sorted(words)])


def find_words(text: str, verdict: Verdict, settings: Settings) -> Words:
    if not settings.words and not (settings.allowed_words and verdict.matches):
        return Words(verdict.matches)
    normalised = normalise(text)
    allowed = _lexicon(settings.allowed_words).find(normalised)

    def not_allowed(matches: Iterable[Match]) -> tuple[Match, ...]:
        return tuple(
            match
            for match in matches
            if not any(ok.start <= match.start and match.end <= ok.end for ok in allowed)
        )

    own = _lexicon(frozenset(settings.words)).find(normalised)
    return Words(not_allowed(verdict.matches), not_allowed(own))
