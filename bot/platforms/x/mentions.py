"""Poll the account's mentions: the cheap way to see replies to it."""

from functools import partial

from bot import clock
from bot.moderation.core import Moderation
from bot.platforms.x import budget, failures
from bot.platforms.x.api import Api
from bot.platforms.x.intake import FEED
from bot.platforms.x.ledger import Ledger
from bot.platforms.x.reader import Reader
from bot.store import x as store
from bot.store.x import Meter, Position


async def poll_mentions(
    api: Api, reader: Reader, ledger: Ledger, moderation: Moderation, seconds: float
) -> None:
    account_id = api.keys.account_id
    feed = f"mentions:{account_id}"
    # Only as the account itself are its mentions billed at the lower price.
    fetch = partial(api.rest.get_users_mentions, account_id, user_auth=True)
    async with moderation.db.read() as conn:
        reached = await store.position(conn, feed)

    async def save(position: Position) -> Position:
        async with moderation.db.write([FEED]) as conn:
            await store.set_position(conn, feed, position)
        return position

    # A first start reads no history, which could cost a day's budget and hide old replies.
    reached = reached or await save(Position(clock.now()))
    while True:
        if not reader.page_size:
            spend = ledger.today(Meter.MENTIONS)
            await budget.rest(spend, moderation.communities, lambda: reader.page_size)
        if (newest := await reader.read(fetch, reached)) != reached:
            reached = await save(newest)
        await failures.pause(seconds)
