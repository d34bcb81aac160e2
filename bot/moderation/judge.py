"""Score messages and decide on them, off the event loop."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from bot.domain.community import Community
from bot.domain.message import Message, Part
from bot.moderation.own_words import find_words
from bot.moderation.policy import Decision, Words, decide
from classifier import Classifier
from classifier.verdict import Action, Verdict

T = TypeVar("T")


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
        self._for_messages = ThreadPoolExecutor(1, "judge")
        self._for_the_rest = ThreadPoolExecutor(1, "aside")

    async def judge(self, batch: Sequence[tuple[Message, Community]]) -> list[Judgement]:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._for_messages, _judge, self.classifier, batch)

    async def judge_aside(self, message: Message, community: Community) -> Judgement:
        """For a person who is waiting, and must neither queue behind traffic nor hold it up."""
        return (await self.aside(lambda model: _judge(model, [(message, community)])))[0]

    async def aside(self, work: Callable[[Classifier], T]) -> T:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._for_the_rest, work, self.classifier)

    def close(self) -> None:
        self._for_messages.shutdown(cancel_futures=True)
        self._for_the_rest.shutdown(cancel_futures=True)


def _judge(classifier: Classifier, batch: Sequence[tuple[Message, Community]]) -> list[Judgement]:
    texts = list({part.text: None for message, _ in batch for part in message.parts})
    verdicts = dict(zip(texts, classifier.classify_many(texts), strict=True))
    return [
        max(
            (_judge_part(message, community, part, verdicts[part.text]) for part in message.parts),
            key=_badness,
        )
        for message, community in batch
    ]


def _badness(judgement: Judgement) -> tuple[int, bool, float]:
    action, verdict = judgement.decision.action, judgement.verdict
    # A message that is let through still counts as profane if any part of it is.
    return action.harshness, action is Action.NONE and verdict.profane, verdict.hate


def _judge_part(message: Message, community: Community, part: Part, verdict: Verdict) -> Judgement:
    words = find_words(part.text, verdict, community.settings)
    decision = decide(verdict, words, community, message.place, part.source)
    return Judgement(message, community, part, verdict, words, decision)
