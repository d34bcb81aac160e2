"""Discord's limits on a whole bot, which discord.py learns of only by breaking them."""

import asyncio
import time
from collections import deque
from collections.abc import Mapping
from typing import Any

import aiohttp

from bot.config.discord import DiscordConfig

# Half the rate at which Discord bans an address: 10,000 in ten minutes.
INVALID_PER_MINUTE = 500
_INVALID = (401, 403, 429)
# The part of each limit that is not kept for deletions.
_FOR_THE_REST = 0.7
_PLENTY_OF_IDENTIFIES = 100
_IDENTIFIES_KEPT = 3


def pause_before_identifying(starts: Mapping[str, Any], shard_count: int) -> float:
    """Seconds that spread the last identifies over the day. At none, Discord resets the token."""
    spare = starts["remaining"] - shard_count - _IDENTIFIES_KEPT
    if spare >= _PLENTY_OF_IDENTIFIES:
        return 0
    return float(starts["reset_after"]) / 1000 * shard_count / max(spare, shard_count)


class _Window:
    """At most `limit` events in any span of `seconds`."""

    def __init__(self, limit: float, seconds: float) -> None:
        self._limit = limit
        self._seconds = seconds
        self._moments: deque[float] = deque(maxlen=max(int(limit), 1))

    def add(self) -> None:
        self._moments.append(time.monotonic())

    def wait(self, part: float) -> float:
        """Seconds until less than `part` of the limit is in use."""
        allowed = max(int(self._limit * part), 1)
        if len(self._moments) < allowed:
            return 0
        return max(self._moments[-allowed] + self._seconds - time.monotonic(), 0)


def pacing(config: DiscordConfig) -> aiohttp.TraceConfig:
    """Holds back each request, retries too, that would overspend this process's share."""
    share = len(config.shard_ids) / (config.shard_count or 1) if config.shard_ids else 1
    # Over a second, since requests bunch up on their way.
    sent = _Window(config.requests_per_second * share, seconds=1.1)
    invalid = _Window(INVALID_PER_MINUTE * share, seconds=60)

    async def before(
        _session: Any, _context: Any, request: aiohttp.TraceRequestStartParams
    ) -> None:
        if "Authorization" not in request.headers:  # Interactions and downloads are not limited.
            return
        is_deletion = request.method == "DELETE" or request.url.name == "bulk-delete"
        part = 1 if is_deletion else _FOR_THE_REST
        while seconds := max(sent.wait(part), invalid.wait(part)):
            await asyncio.sleep(seconds)
        sent.add()

    async def after(_session: Any, _context: Any, request: aiohttp.TraceRequestEndParams) -> None:
        if request.response.status in _INVALID:
            invalid.add()

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(before)
    trace.on_request_end.append(after)
    return trace
