"""The stream's posts on their way to moderation, and the gaps between its connections."""

import asyncio
import logging
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from bot import clock
from bot.platforms.x import failures, rules
from bot.platforms.x.api import Api
from bot.platforms.x.failures import XError
from bot.platforms.x.intake import FEED, Intake
from bot.platforms.x.posts import Post
from bot.platforms.x.reader import Reader, later
from bot.store import x as store
from bot.store.engine import Database
from bot.store.x import Meter, Position

log = logging.getLogger(__name__)

# With this many posts waiting the stream is closed, rather than paid for and thrown away.
CAPACITY = 30_000
_BATCH = 500
# Search lags behind the stream.
_SEARCH_DELAY_SECONDS = 10
_FEED = "keywords"


@dataclass(slots=True)
class _Gap:
    since: Position
    # The first post streamed after it.
    until_id: str | None = None
    is_being_read: bool = False


class Backlog:
    """Saves a position before which all is judged, so that a restart searches from there."""

    def __init__(self, db: Database, api: Api, intake: Intake, search: Reader) -> None:
        self.keywords: Sequence[str] = ()
        self._db = db
        self._api = api
        self._intake = intake
        self._search = search
        self._heard: Position | None = None
        # Each with the position that the stream had reached before it.
        self._waiting: deque[tuple[Post, Position]] = deque()
        self._gaps: deque[_Gap] = deque()
        self._has_news = asyncio.Event()
        self._has_gaps = asyncio.Event()

    def __len__(self) -> int:
        return len(self._waiting)

    async def load(self) -> None:
        async with self._db.read() as conn:
            self._heard = await store.position(conn, _FEED)

    def connected(self) -> None:
        last = self._gaps[-1] if self._gaps else None
        if self._heard is None:
            self._heard = Position(clock.now())
            self._has_news.set()
        elif last is None or last.until_id or last.is_being_read:
            self._gaps.append(_Gap(self._heard))
            self._has_gaps.set()

    def add(self, post: Post) -> None:
        before = self._heard or Position(clock.now())
        self._heard = later(before, Position(clock.now(), post.id))
        is_newest = self._heard.post_id != before.post_id
        if is_newest and self._gaps and self._gaps[-1].until_id is None:
            self._gaps[-1].until_id = post.id
        self._waiting.append((post, before))
        self._has_news.set()

    def skip_ahead(self) -> None:
        """Forget the position, so that tomorrow's budget is not spent on today's posts."""
        self._heard = None
        self._has_news.set()

    async def judge(self) -> None:
        while True:
            self._has_news.clear()
            batch = [post for post, _ in islice(self._waiting, _BATCH)]
            await self._intake.judge(batch, Meter.KEYWORDS)
            for _ in batch:
                self._waiting.popleft()
            await self._save()
            if not self._waiting:
                await self._has_news.wait()

    async def fill_gaps(self) -> None:
        while True:
            while not self._gaps:
                self._has_gaps.clear()
                await self._has_gaps.wait()
            await failures.pause(_SEARCH_DELAY_SECONDS)
            gap = self._gaps[0]
            gap.is_being_read = True
            try:
                await self._fill(gap)
            except XError as error:
                log.warning("X: posts missed while disconnected cannot be searched (%s).", error)
            self._gaps.popleft()
            self._has_news.set()

    async def _fill(self, gap: _Gap) -> None:
        newest = gap.since
        for query in rules.pack(self.keywords, rules.QUERY_CHARS):
            fetch = partial(self._api.rest.search_recent_tweets, query)
            newest = later(newest, await self._search.read(fetch, gap.since, gap.until_id))
            if not self._search.page_size:
                break
        self._heard = self._heard and later(self._heard, newest)

    async def _save(self) -> None:
        unfinished = [gap.since for gap in self._gaps]
        unfinished += [before for _, before in islice(self._waiting, 1)]
        reached = min(unfinished, key=lambda position: position.at, default=self._heard)
        async with self._db.write([FEED]) as conn:
            await store.set_position(conn, _FEED, reached)
