"""One-off scoring for the web, held back so that moderation and /hatecheck come first."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from aiohttp import web

from bot.moderation.core import Moderation
from classifier.verdict import Verdict

MAX_TEXT_BYTES = 20_480  # Perspective's limit.
MAX_WAITING = 256
MAX_WAITING_BYTES = 100_000
MAX_BACKLOG = 1000
# A batch takes no more texts once it has this many characters.
BATCH_CHARS = 2000


class Turnstile:
    """Lets one job at a time through to the classifier's side thread, which others share."""

    def __init__(self, moderation: Moderation) -> None:
        self._inbox = moderation.pipeline.inbox
        self._judge = moderation.judge
        self._turn = asyncio.Lock()
        self._waiting = 0
        self._waiting_bytes = 0
        self._unscored: deque[tuple[str, asyncio.Future[Verdict]]] = deque()
        self._scoring: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def turn(self, text: str) -> AsyncIterator[None]:
        with self._admitted(text):
            async with self._turn:
                yield

    async def classify(self, text: str) -> Verdict:
        """Texts that come while a batch is being scored go together in the next."""
        with self._admitted(text):
            verdict: asyncio.Future[Verdict] = asyncio.Future()
            self._unscored.append((text, verdict))
            if self._scoring is None or self._scoring.done():
                self._scoring = asyncio.create_task(self._score_all())
            return await verdict

    async def _score_all(self) -> None:
        while self._unscored:
            batch, room = [], BATCH_CHARS
            while self._unscored and room > 0:
                batch.append(self._unscored.popleft())
                room -= len(batch[-1][0])
            await self._score(batch)

    async def _score(self, batch: list[tuple[str, asyncio.Future[Verdict]]]) -> None:
        texts = [text for text, _ in batch]
        try:
            async with self._turn:
                verdicts = await self._judge.aside(lambda model: model.classify_many(texts))
        except Exception as error:
            if len(batch) > 1:  # One odd text must not fail its neighbours.
                for each in batch:
                    await self._score([each])
            elif not batch[0][1].done():
                batch[0][1].set_exception(error)
            return
        for (_, awaited), verdict in zip(batch, verdicts, strict=True):
            if not awaited.done():
                awaited.set_result(verdict)

    @contextmanager
    def _admitted(self, text: str) -> Iterator[None]:
        size = len(text.encode())
        if size > MAX_TEXT_BYTES:
            raise web.HTTPBadRequest(
                text=f"The text has {size:,} bytes, and the limit is {MAX_TEXT_BYTES:,}. Split it."
            )
        if (
            self._waiting >= MAX_WAITING
            or self._waiting_bytes + size > MAX_WAITING_BYTES
            or len(self._inbox) > MAX_BACKLOG
        ):
            raise web.HTTPTooManyRequests(
                text="Too many texts are waiting to be scored. Try again in a second.",
                headers={"Retry-After": "1"},
            )
        self._waiting += 1
        self._waiting_bytes += size
        try:
            yield
        finally:
            self._waiting -= 1
            self._waiting_bytes -= size
