"""Rest a feed whose budget is spent, and say so."""

import logging
from collections.abc import Callable

from bot import clock
from bot.domain.step import Announcement
from bot.moderation.communities import Communities
from bot.platforms.x import failures
from bot.platforms.x.intake import FEED
from bot.store.x import Meter, Spend

log = logging.getLogger(__name__)

_SETTINGS = {Meter.KEYWORDS: "x.daily_budget_usd", Meter.MENTIONS: "x.mentions_budget_usd"}


async def rest(spend: Spend, communities: Communities, can_go_on: Callable[[], object]) -> None:
    text = (
        f"X's budget for {spend.meter} is used up ({spend}). "
        f"Reading resumes at 00:00 UTC; raise {_SETTINGS[spend.meter]} to read more."
    )
    log.warning("%s", text)
    await communities.announce(FEED, Announcement(title="X budget reached", text=text))
    # One long sleep would overrun midnight on a machine that is suspended meanwhile.
    while not can_go_on():
        await failures.pause(10)
    log.info("X: reading %s again, on the budget for %s.", spend.meter, clock.now().date())
