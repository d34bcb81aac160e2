"""Read a timeline or a search back to a known position, a page at a time, within a budget."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Any

from bot import clock
from bot.platforms.x.failures import persist
from bot.platforms.x.intake import Intake
from bot.platforms.x.ledger import Ledger
from bot.platforms.x.posts import FIELDS, id_of, read_post
from bot.store.x import Meter, Position

log = logging.getLogger(__name__)

_LARGEST_PAGE = 100
# X refuses a start_time closer to now than this.
_INDEXING = timedelta(seconds=10)


def later(first: Position, second: Position) -> Position:
    return max(first, second, key=lambda position: (int(position.post_id or 0), position.at))


@dataclass(frozen=True, slots=True)
class Endpoint:
    name: str
    meter: Meter
    smallest_page: int
    page_parameter: str
    # The furthest back that is worth paying for.
    window: timedelta
    # The share of the remaining budget that one page may take.
    share: float


# The stream runs meanwhile, and needs some of the budget too.
SEARCH = Endpoint("search", Meter.KEYWORDS, 10, "next_token", timedelta(hours=6), 0.5)
MENTIONS = Endpoint("mentions", Meter.MENTIONS, 5, "pagination_token", timedelta(hours=48), 1)

Fetch = Callable[..., Awaitable[dict[str, Any]]]


class Reader:
    def __init__(self, endpoint: Endpoint, ledger: Ledger, intake: Intake) -> None:
        self._endpoint = endpoint
        self._ledger = ledger
        self._intake = intake

    async def read(self, fetch: Fetch, since: Position, until_id: str | None = None) -> Position:
        """Judge the posts after `since`, newest first, and return the newest's position."""
        endpoint = self._endpoint
        params: dict[str, Any] = {"tweet_fields": FIELDS}
        oldest = clock.now() - endpoint.window
        if since.post_id and since.at > oldest:
            params |= {"since_id": since.post_id, "until_id": until_id}
        else:
            # X refuses an ID beside a time, so this overlaps the stream's first few seconds.
            params["start_time"] = max(since.at, oldest) - _INDEXING
        newest = since
        while page := await persist(f"reading {endpoint.name}", partial(self._page, fetch, params)):
            data, token = page
            posts = [post for item in data if (post := read_post(item))]
            await self._intake.judge(posts, endpoint.meter)
            # Unreadable posts too, or every poll would pay for them again.
            for post_id in filter(None, map(id_of, data)):
                newest = later(newest, Position(clock.now(), post_id))
            if not token:
                return newest
            params[endpoint.page_parameter] = token
        log.warning("X: the budget ran short, so older posts in %s go unread.", endpoint.name)
        return newest

    @property
    def page_size(self) -> int:
        """0 if the budget cannot pay for X's smallest page."""
        endpoint = self._endpoint
        size = min(int(self._ledger.room(endpoint.meter) * endpoint.share), _LARGEST_PAGE)
        return size if size >= endpoint.smallest_page else 0

    async def _page(
        self, fetch: Fetch, params: dict[str, Any]
    ) -> tuple[list[object], str | None] | None:
        if not (size := self.page_size):
            return None
        with self._ledger.holding(self._endpoint.meter, size):
            answer = await fetch(max_results=size, **params)
            data = answer.get("data") or []
            self._ledger.charge_posts(self._endpoint.meter, len(data))
        return data, (answer.get("meta") or {}).get("next_token")
