"""A stand-in classifier with fixed scores, so that the bot's tests need no weights."""

import asyncio
import inspect
import re

from classifier.lexicon import Lexicon, is_bare_slur
from classifier.normalise import normalise
from classifier.verdict import Route, Span, Thresholds, Verdict

# Mild texts that `ScriptedClassifier` scores into each action. `score:0.42` sets any other score.
DOUBTFUL = "those people are doubtful"
RUDE = "those people are unwelcome"
HATEFUL = "those people are dreadful"
SECRET_KEY = "a-key-for-tests-only"

_SCORES = {"doubtful": 0.55, "unwelcome": 0.8, "dreadful": 0.97}


class ScriptedClassifier:
    """The real normaliser and lexicon, with a look-up in place of the model."""

    model = "scripted"
    thresholds = Thresholds(review=0.5, warn=0.75, delete=0.9)

    def classify(self, text):
        normalised = normalise(text)
        matches = Lexicon.load().find(normalised)
        scores = [score for word, score in _SCORES.items() if word in text]
        scores += map(float, re.findall(r"score:(\d\.\d+)", text))
        return Verdict(
            hate=max(scores, default=0.01),
            offensive=0.95 if "nitwit" in text else 0.05,
            matches=matches,
            route=Route.SCREENED if matches else Route.UNSCREENED,
            bare_slur=is_bare_slur(normalised, matches),
            model=self.model,
            thresholds=self.thresholds,
        )

    def classify_many(self, texts):
        return [self.classify(text) for text in texts]

    def explain(self, text):
        return tuple(Span(*found.span()) for found in re.finditer("|".join(_SCORES), text))


async def eventually(check, seconds=30):
    """The first true value of `check`, which may be async."""
    async with asyncio.timeout(seconds):
        while True:
            result = check()
            if result := await result if inspect.isawaitable(result) else result:
                return result
            await asyncio.sleep(0.02)
