"""One-off scoring for the web, held back so that moderation and /hatecheck come first."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from bot.moderation.core import Moderation

MAX_TEXT_BYTES = 20_480  # Perspective's limit.
MAX_WAITING = 256
MAX_WAITING_BYTES = 100_000
MAX_BACKLOG = 1000


class Turnstile:
    """Lets one text at a time through to the classifier's side thread, which others share."""

    def __init__(self, moderation: Moderation) -> None:
        self._inbox = moderation.pipeline.inbox
        self._turn = asyncio.Lock()
        self._waiting = 0
        self._waiting_bytes = 0

    @asynccontextmanager
    async def turn(self, text: str) -> AsyncIterator[None]:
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
            async with self._turn:
                yield
        finally:
            self._waiting -= 1
            self._waiting_bytes -= size
