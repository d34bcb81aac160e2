"""Score messages and decide on them, off the event loop."""

import asyncio
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from bot.domain.community import Community
from bot.domain.message import CommunityId, Message, Part
from bot.moderation.own_words import OwnWords
from bot.moderation.policy import Decision, Words, decide
from classifier import Classifier
from classifier.verdict import Action, Span, Verdict

T = TypeVar("T")
Batch = Sequence[tuple[Message, Community]]

# In characters. The longest message costs as much to judge as a thousand ordinary ones.
LONG = 500


def is_long(message: Message) -> bool:
    """All work on long texts shares one thread, so it takes one core and short ones pass it."""
    return sum(len(part.text) for part in message.parts) > LONG


@dataclass(frozen=True, slots=True)
class Judgement:
    """A message, with the verdict and decision on its worst part."""

    message: Message
    community: Community
    part: Part
    verdict: Verdict
    words: Words
    decision: Decision


class Judge:
    """Holds the serving model. Assign to `classifier` to swap it: a batch uses one throughout."""

    def __init__(self, classifier: Classifier) -> None:
        self.classifier = classifier
        self._for_short = ThreadPoolExecutor(1, "judge")
        self._for_long = ThreadPoolExecutor(1, "judge-long", _give_way)
        self._for_the_rest = ThreadPoolExecutor(1, "aside", _give_way)
        self._own_words: dict[CommunityId, OwnWords] = {}

    async def judge(self, batch: Batch) -> list[Judgement]:
        thread = self._for_long if any(is_long(m) for m, _ in batch) else self._for_short
        return await self._on(thread, lambda model: self._judge(model, batch))

    async def judge_aside(self, message: Message, community: Community) -> Judgement:
        """For a person who is waiting: a short text passes the queue, and does not hold it up."""
        thread = self._for_long if is_long(message) else self._for_the_rest
        return (await self._on(thread, lambda model: self._judge(model, [(message, community)])))[0]

    async def explain(self, text: str) -> tuple[Span, ...]:
        thread = self._for_long if len(text) > LONG else self._for_the_rest
        return await self._on(thread, lambda model: model.explain(text))

    async def aside(self, work: Callable[[Classifier], T]) -> T:
        return await self._on(self._for_the_rest, work)

    async def _on(self, thread: ThreadPoolExecutor, work: Callable[[Classifier], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(thread, work, self.classifier)

    def close(self) -> None:
        for thread in (self._for_short, self._for_long, self._for_the_rest):
            thread.shutdown(cancel_futures=True)

    def _judge(self, classifier: Classifier, batch: Batch) -> list[Judgement]:
        texts = list({part.text: None for message, _ in batch for part in message.parts})
        verdicts = dict(zip(texts, classifier.classify_many(texts), strict=True))
        return [
            max(
                (self._judge_part(message, community, p, verdicts[p.text]) for p in message.parts),
                key=_badness,
            )
            for message, community in batch
        ]

    def _judge_part(
        self, message: Message, community: Community, part: Part, verdict: Verdict
    ) -> Judgement:
        words = self._words_of(community).find(part.text, verdict)
        decision = decide(verdict, words, community, message.place, part.source)
        return Judgement(message, community, part, verdict, words, decision)

    def _words_of(self, community: Community) -> OwnWords:
        words = self._own_words.get(community.id)
        if words is None or not words.fits(community.settings):
            words = self._own_words[community.id] = OwnWords(community.settings)
        return words


def _give_way() -> None:
    """To the threads that ordinary messages wait for. Only on Linux is this one thread's own."""
    if sys.platform == "linux":
        os.nice(5)


def _badness(judgement: Judgement) -> tuple[int, bool, float]:
    action, verdict = judgement.decision.action, judgement.verdict
    # A message that is let through still counts as profane if any part of it is.
    return action.harshness, action is Action.NONE and verdict.profane, verdict.hate
