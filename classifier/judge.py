"""A text's way to its verdict: normalise, screen, cut into windows, score."""

from collections.abc import Iterable
from functools import partial
from math import inf
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from classifier.bundle import SHIPPED, Bundle
from classifier.calibration import logit, sigmoid
from classifier.encoder import Encoder
from classifier.explain import driving_words
from classifier.lexicon import Lexicon, is_bare_slur
from classifier.normalise import Normalised, normalise
from classifier.tokenizer import Tokenizer
from classifier.verdict import Match, Route, Span, Verdict
from classifier.windows import Window, cut_windows, sentences_and_pairs

MAX_CHARS = 100_000
# A text that scores below this share of the review threshold has nothing to explain.
_EXPLAINED_FROM = 0.5
# An attack can span two sentences, but so can a coincidence: a pair needs about twice the odds.
_PAIR_DISCOUNT = 0.7


class TextTooLongError(ValueError):
    """A text has more than MAX_CHARS characters."""


class Reading(NamedTuple):
    """A text made ready for the model."""

    normalised: Normalised
    matches: tuple[Match, ...]
    windows: list[Window]

    @property
    def route(self) -> Route:
        return Route.SCREENED if self.matches else Route.UNSCREENED


class _Score(NamedTuple):
    """Log-odds."""

    hate: float
    offensive: float


class Classifier:
    """Safe to share among threads. A text's verdict does not depend on the rest of its batch."""

    def __init__(self, bundle: Bundle, threads: int = 1) -> None:
        self.bundle = bundle
        self.model = bundle.model
        self.thresholds = bundle.thresholds
        self.encoder = Encoder(bundle.encoder, bundle.exit_below, threads)
        self._tokenizer = Tokenizer(bundle.tokenizer.read_bytes(), bundle.coded_names)
        self._lexicon = Lexicon.load()

    @classmethod
    def load(cls, path: str | PathLike[str] | None = None, *, threads: int = 1) -> "Classifier":
        """The bundle in the folder `path`, or the shipped one. Raises BundleError."""
        return cls(Bundle.read(SHIPPED if path is None else Path(path)), threads)

    def classify(self, text: str) -> Verdict:
        return self.classify_many([text])[0]

    def classify_many(self, texts: Iterable[str]) -> list[Verdict]:
        readings = [self.read(text) for text in texts]
        return [
            self._verdict(reading, self._confirmed(reading, scores))
            for reading, scores in zip(readings, self._score(readings), strict=True)
        ]

    def explain(self, text: str) -> tuple[Span, ...]:
        """The words that drove the hate score, as typed; none if that score is far from a flag.

        Costs one classification, and at most 34 windows more.
        """
        reading = self.read(text)
        scores = self._confirmed(reading, *self._score([reading]))
        if self._verdict(reading, scores).hate < self.thresholds.review * _EXPLAINED_FROM:
            return ()
        worst = reading.windows[scores.index(max(scores))]
        return tuple(
            reading.normalised.span(worst.start + start, worst.start + end)
            for start, end in driving_words(worst.text, partial(self._pieces, reading))
        )

    def read(self, text: str) -> Reading:
        if len(text) > MAX_CHARS:
            raise TextTooLongError(
                f"The text has {len(text):,} characters and the limit is {MAX_CHARS:,}: split it."
            )
        normalised = normalise(text)
        return Reading(normalised, self._lexicon.find(normalised), self._windows(normalised.text))

    def cleared(self, reading: Reading, window: Window) -> tuple[float, float] | None:
        """The first stage's scores, if they settle this window."""
        # The first stage knows nothing of the words that a refit has taught the heads.
        if reading.matches or self.bundle.heads.unscreened.ngram_term(window.text) > 0.5:
            return None
        return self.bundle.first_stage.clear(window.tokens)

    def _windows(self, text: str) -> list[Window]:
        return cut_windows(text, self._tokenizer, self.bundle.window)

    def _score(self, readings: list[Reading], *, first_stage: bool = True) -> list[list[_Score]]:
        """For each reading, the score of each window."""
        looks = [
            [(w, self.cleared(reading, w) if first_stage else None) for w in reading.windows]
            for reading in readings
        ]
        features = self.encoder.encode(
            window.tokens for look in looks for window, cleared in look if not cleared
        )
        heads = self.bundle.heads
        return [
            [
                _Score(*cleared)
                if cleared
                else _Score(
                    heads.hate(reading.route).log_odds(features[window.tokens], window.text),
                    heads.offensive.log_odds(features[window.tokens], window.text),
                )
                for window, cleared in look
            ]
            for reading, look in zip(readings, looks, strict=True)
        ]

    def _pieces(self, whole: Reading, texts: Iterable[str]) -> list[float]:
        """The log-odds of hate in pieces of a text, each judged by the whole text's head."""
        pieces = [whole._replace(windows=self._windows(text)) for text in texts]
        return [
            max((score.hate for score in scores), default=-inf)
            for scores in self._score(pieces, first_stage=False)
        ]

    def _confirmed(self, reading: Reading, scores: list[_Score]) -> list[_Score]:
        """In a long text, a flagged window counts only as much as its worst sentence alone.

        Unrelated sentences side by side can look like an attack, and every window is one more
        chance of that. Harmless sentences can also drown a plain attack, which then goes to review.
        """
        if len(scores) < 2:
            return scores
        review = logit(self.thresholds.review)

        def confirm(window: Window, score: _Score) -> _Score:
            if sigmoid(score.hate) < self.thresholds.review:
                return score._replace(hate=review) if self._buries_hate(reading, window) else score
            sentences, pairs = (self._pieces(reading, p) for p in sentences_and_pairs(window.text))
            alone = max(sentences + [pair - _PAIR_DISCOUNT for pair in pairs])
            if sigmoid(score.hate) >= self.thresholds.warn:
                # Plain hate that was chopped into lines still goes to a person.
                alone = max(alone, review)
            return score._replace(hate=min(score.hate, alone))

        return [confirm(*pair) for pair in zip(reading.windows, scores, strict=True)]

    def _buries_hate(self, reading: Reading, window: Window) -> bool:
        sentences = sentences_and_pairs(window.text)[0]
        if len(sentences) < 2 or self.cleared(reading, window):
            return False
        return sigmoid(max(self._pieces(reading, sentences))) >= self.thresholds.warn

    def _verdict(self, reading: Reading, scores: list[_Score]) -> Verdict:
        hate = max((score.hate for score in scores), default=-inf)
        offensive = max((score.offensive for score in scores), default=-inf)
        return Verdict(
            hate=round(sigmoid(hate), 4),
            offensive=round(sigmoid(offensive), 4),
            matches=reading.matches,
            route=reading.route,
            bare_slur=is_bare_slur(reading.normalised, reading.matches),
            model=self.model,
            thresholds=self.thresholds,
        )
