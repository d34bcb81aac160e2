"""A community's own terms and allowed words, matched through all their disguises."""

from collections.abc import Iterable
from functools import cached_property

from bot.domain.settings import Settings
from bot.moderation.policy import Words
from classifier.lexicon import Lexicon, Term
from classifier.normalise import normalise
from classifier.verdict import Category, Match, Severity, Verdict


class OwnWords:
    """Slow to prepare, so keep it for as long as it `fits` the community's settings."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def fits(self, settings: Settings) -> bool:
        mine = self._settings
        if mine is not settings:
            if mine.words != settings.words or mine.allowed_words != settings.allowed_words:
                return False
            self._settings = settings
        return True

    def find(self, text: str, verdict: Verdict) -> Words:
        settings = self._settings
        if not settings.words and not (settings.allowed_words and verdict.matches):
            return Words(verdict.matches)
        normalised = normalise(text)
        own = self._listed.find(normalised)
        allowed = self._allowed.find(normalised) if own or verdict.matches else ()

        def not_allowed(matches: Iterable[Match]) -> tuple[Match, ...]:
            return tuple(
                match
                for match in matches
                if not any(ok.start <= match.start and match.end <= ok.end for ok in allowed)
            )

        return Words(not_allowed(verdict.matches), not_allowed(own))

    @cached_property
    def _listed(self) -> Lexicon:
        return _lexicon(self._settings.words)

    @cached_property
    def _allowed(self) -> Lexicon:
        return _lexicon(self._settings.allowed_words)


def _lexicon(words: Iterable[str]) -> Lexicon:
    return Lexicon([Term(word, Category.OTHER, Severity.STRONG) for word in sorted(words)])
