"""One connection to the filtered stream.

Left alone, tweepy redials a closed stream at once, retries a bad token for ever and ends for good
at the first odd line. Here every ending leaves its loop, and the caller decides what follows.
"""

import asyncio
import json
import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import aiohttp
from tweepy.asynchronous.streaming import AsyncBaseStream, AsyncStreamingClient

from bot.platforms.x.api import TIMEOUT_SECONDS, Api
from bot.platforms.x.failures import Dropped, XError, cause_in
from bot.platforms.x.posts import FIELDS, Post, log_once, read_post

log = logging.getLogger(__name__)

# X sends a blank line every 20 seconds.
SILENCE_SECONDS = 30
# aiohttp refuses a line of twice this. A 25,000-character post can pass its default.
_BUFFER_BYTES = 1 << 20


class _HangUp(Exception):
    pass


class Connection(AsyncStreamingClient):  # type: ignore[misc]
    def __init__(
        self,
        api: Api,
        *,
        opened: Callable[[], None],
        delivered: Callable[[Post | None], None],
        has_room: Callable[[], bool],
    ) -> None:
        """`delivered` hears of all that X may bill: a post, or None for one past reading."""
        super().__init__(api.keys.bearer)
        self._api = api
        self._opened = opened
        self._delivered = delivered
        self._has_room = has_room
        self._is_open = False
        self._ending: Exception = Dropped("it was cancelled")
        self._response: aiohttp.ClientResponse

    async def run(self) -> None:
        """Return once there is no room for more posts. Any other ending raises."""
        # tweepy swallows a cancellation, so it runs in a task of its own.
        task = self.filter(tweet_fields=FIELDS)
        try:
            await asyncio.wait([task])
        finally:
            task.cancel()
            await asyncio.wait([task])
        if not isinstance(self._ending, _HangUp):
            raise self._ending

    async def _connect(self, method: str, endpoint: str, **options: Any) -> None:
        # tweepy's hooks are shown neither a refusal's body nor what is waiting to be read.
        async def keep_response(_: object, __: object, ended: Any) -> None:
            self._response = ended.response

        trace = aiohttp.TraceConfig()
        trace.on_request_end.append(keep_response)
        self.session = aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(connect=TIMEOUT_SECONDS, sock_read=SILENCE_SECONDS),
            read_bufsize=_BUFFER_BYTES,
            trace_configs=[trace],
        )
        url = f"{self._api.url}/2/tweets/{endpoint}/stream"
        headers = {"Authorization": f"Bearer {self.bearer_token}"}
        await AsyncBaseStream._connect(self, method, url, headers=headers, **options)

    async def on_connect(self) -> None:
        self._is_open = True
        self._opened()

    async def on_data(self, raw_data: bytes) -> None:
        self._read(raw_data)
        await self.on_keep_alive()

    async def on_keep_alive(self) -> None:
        if self._has_room():
            return
        # What has arrived already is paid for.
        arrived = b""
        with suppress(aiohttp.ClientError):
            arrived = self._response.content.read_nowait()
        self._response.close()
        for line in filter(bytes.strip, arrived.split(b"\n")):
            self._read(line)
        raise _HangUp

    async def on_closed(self, resp: aiohttp.ClientResponse) -> None:
        raise Dropped("X closed it")

    async def on_request_error(self, status_code: int) -> None:
        raise await self._api.refusal(self._response)

    async def on_connection_error(self) -> None:
        raise sys.exception() or aiohttp.ClientConnectionError()

    async def on_exception(self, exception: Exception) -> None:
        if isinstance(exception, XError | _HangUp):
            self._ending = exception
        elif not self._is_open:
            self._ending = XError(f"no answer from {self._api.url}: {type(exception).__name__}")
        elif isinstance(exception, TimeoutError):
            self._ending = Dropped(f"it was silent for {SILENCE_SECONDS:g} s")
        else:
            # Only the type: aiohttp's errors can quote a line, and so a post.
            self._ending = Dropped(f"it broke off: {type(exception).__name__}")

    async def on_disconnect(self) -> None:
        self._is_open = False

    def _read(self, raw: bytes) -> None:
        try:
            line = json.loads(raw)
        except (ValueError, RecursionError) as error:
            cause = error.msg if isinstance(error, json.JSONDecodeError) else type(error).__name__
            log.warning("X sent a malformed line of %d bytes (%s).", len(raw), cause)
            self._delivered(None)
            return
        if isinstance(line, dict) and "data" in line:
            self._delivered(read_post(line["data"]))
            _note_untagged(line.get("matching_rules"))
            return
        # An error comes in an `errors` list, or bare.
        cause = self._api.keys.hidden_in(cause_in(line) if isinstance(line, dict) else "")
        if "disconnect" in cause.lower():
            raise Dropped(cause)
        log.warning("X sent a line with no post (%.300r).", cause or "no cause given")


def _note_untagged(rules: object) -> None:
    for rule in rules if isinstance(rules, list) else ():
        if isinstance(rule, dict) and not rule.get("tag"):
            log_once(f"X's rule {rule.get('id')!r:.30} has no tag, so it is not hatescreen's.")
