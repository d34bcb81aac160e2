"""How a call on X fails, and how long to wait before the next."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from bot.errors import UserError
from bot.platforms.x.keys import BEARER, USER_KEYS

log = logging.getLogger(__name__)
T = TypeVar("T")

_CAUSE_CHARS = 300


class XError(Exception):
    """A refusal, or with no `status` a failure to get an answer. Its message is safe to log."""

    def __init__(
        self, cause: str, status: int | None = None, *, wait: float = 0, as_user: bool = False
    ) -> None:
        cause = " ".join(cause.split())[:_CAUSE_CHARS]
        super().__init__(f"HTTP {status}, {cause}" if status else cause)
        self.status = status
        # Seconds until the rate limit is lifted, if X said.
        self.wait = wait
        self._as_user = as_user

    @property
    def is_passing(self) -> bool:
        return self.status is None or self.status == 429 or self.status >= 500

    @property
    def advice(self) -> str | None:
        """For a refusal that only the operator can end."""
        return {
            401: f"Check {', '.join(USER_KEYS) if self._as_user else BEARER}",
            402: "Add credit in X's Developer Console",
            403: "Check the app's access and permissions in X's Developer Console",
        }.get(self.status or 0)

    def stop_if_fatal(self, what: str) -> None:
        if self.advice:
            raise UserError(f"X refused {what} ({self}). {self.advice}, then restart.") from None


class Dropped(XError):
    """A stream that had opened has ended."""


def cause_in(problem: Any) -> str:
    """X's own words, from any of the shapes that its errors take."""
    if isinstance(problem, list):
        return "; ".join(filter(None, map(cause_in, problem)))
    if not isinstance(problem, dict):
        return problem if isinstance(problem, str) else ""
    keys = ("title", "connection_issue", "message", "detail", "details", "errors")
    return ": ".join(dict.fromkeys(filter(None, (cause_in(problem.get(key)) for key in keys))))


class Backoff:
    """X's prescribed waits, which grow separately for each kind of failure."""

    def __init__(self) -> None:
        self._failures: Counter[str] = Counter()

    def reset(self) -> None:
        self._failures.clear()

    def delay(self, error: XError) -> float:
        if isinstance(error, Dropped):
            # Slow enough to stay within 50 connections in 15 minutes.
            return min(self._count("dropped"), 30)
        if error.status is None:
            return min(0.25 * self._count("network"), 16)
        if error.status == 429:
            return max(60 << min(self._count("limit") - 1, 4), error.wait)
        return 5 << min(self._count("http") - 1, 6)

    async def wait(self, what: str, error: XError) -> None:
        seconds = self.delay(error)
        log.warning("X: %s failed (%s). Trying again in %g s.", what, error, seconds)
        await pause(seconds)

    def _count(self, kind: str) -> int:
        self._failures[kind] += 1
        return self._failures[kind]


async def pause(seconds: float) -> None:
    """Every wait of the adapter's, in one place so that tests can shorten it."""
    await asyncio.sleep(seconds)


async def persist(what: str, call: Callable[[], Awaitable[T]]) -> T:
    """Repeat `call` for as long as its failure is one that passes."""
    backoff = Backoff()
    while True:
        try:
            return await call()
        except XError as error:
            if not error.is_passing:
                raise
            await backoff.wait(what, error)
