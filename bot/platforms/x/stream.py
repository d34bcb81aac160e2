"""Keep the keyword stream connected, for as long as its budget lasts each day."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from bot import clock
from bot.moderation.communities import Communities
from bot.platforms.x import backlog, budget, failures, rules
from bot.platforms.x.api import Api
from bot.platforms.x.backlog import Backlog
from bot.platforms.x.connection import Connection
from bot.platforms.x.failures import Backoff, Dropped, XError, persist
from bot.platforms.x.ledger import Ledger
from bot.platforms.x.posts import Post
from bot.store.x import Meter

log = logging.getLogger(__name__)

# A connection that lasts this long shows that earlier failures are over.
_HEALTHY = timedelta(minutes=1)
_NO_RULES = 409


class KeywordStream:
    def __init__(self, api: Api, ledger: Ledger, posts: Backlog, communities: Communities) -> None:
        self._api = api
        self._ledger = ledger
        self._backlog = posts
        self._communities = communities
        self._opened_at: datetime | None = None
        self._busy_refusals = 0

    async def run(self, keywords: Sequence[str]) -> None:
        if not keywords:
            # Old rules cost nothing without a connection, so no failure here need stop mentions.
            with suppress(XError):
                await rules.sync(self._api, ())
            return
        backoff = Backoff()
        is_synced = False
        while True:
            if not is_synced and not await self._sync(keywords):
                return
            is_synced = True
            await self._wait_for_room()
            self._opened_at = None
            try:
                await Connection(
                    self._api, opened=self._opened, delivered=self._deliver, has_room=self._has_room
                ).run()
            except XError as error:
                error.stop_if_fatal("the stream")
                if self._opened_at and clock.now() - self._opened_at > _HEALTHY:
                    backoff.reset()
                is_synced = error.status != _NO_RULES
                await self._clear_stale_connection(error)
                await backoff.wait("the stream", error)
            else:
                if self._ledger.today(Meter.KEYWORDS).left:
                    await backoff.wait("the stream", Dropped("no room for more posts just now"))

    async def _sync(self, keywords: Sequence[str]) -> bool:
        streamed = await persist("syncing rules", lambda: rules.sync(self._api, keywords))
        self._backlog.keywords = streamed
        if not streamed:
            log.error("X accepted none of x.keywords, so nothing is streamed.")
        return bool(streamed)

    def _has_room(self) -> bool:
        return self._ledger.room(Meter.KEYWORDS) > 0 and len(self._backlog) < backlog.CAPACITY

    async def _wait_for_room(self) -> None:
        def left() -> int:
            return self._ledger.today(Meter.KEYWORDS).left

        while not self._has_room() or len(self._backlog) > backlog.CAPACITY / 2:
            if left():
                await failures.pause(1)
            else:
                self._backlog.skip_ahead()
                await budget.rest(self._ledger.today(Meter.KEYWORDS), self._communities, left)

    def _opened(self) -> None:
        self._opened_at = clock.now()
        self._backlog.connected()
        log.info("X: the keyword stream is connected.")

    def _deliver(self, post: Post | None) -> None:
        self._ledger.charge_posts(Meter.KEYWORDS, 1)
        if post:
            self._backlog.add(post)

    async def _clear_stale_connection(self, error: XError) -> None:
        """X allows one connection, and can go on counting a dead one."""
        is_busy = "TooManyConnections" in str(error)
        self._busy_refusals = self._busy_refusals + 1 if is_busy else 0
        if self._busy_refusals > 1:
            log.warning("X still counts another stream of this app's, so it is asked to end it.")
            with suppress(XError):
                await self._api.rest.request("DELETE", "/2/connections/all", {})
