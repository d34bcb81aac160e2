"""Which unflagged messages are drawn for review, to measure what is missed."""

import random
from datetime import timedelta

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock
from bot.domain.community import Community
from bot.domain.counts import band_of
from bot.store import rates as store
from classifier.verdict import Route, Verdict

# However busy a community is, it gets about this many a day, and never more than the second.
DAILY_SAMPLES = 12
MOST_IN_A_DAY = 20
_DAY = timedelta(days=1)


async def draw(conn: AsyncConnection, community: Community, verdict: Verdict) -> float | None:
    """If this message is drawn, the chance that it had. It must have been counted already."""
    rate, weight = community.settings.sample_rate, _weight(verdict.route, band_of(verdict.hate))
    luck = random.random()
    # No chance is higher than this, so most messages cost no query.
    if luck >= rate * weight:
        return None
    now = clock.now()
    sizes = await store.band_sizes(conn, community.id, (now - _DAY).date())
    days = 1 + (now.hour + now.minute / 60) / 24
    wanted = min(rate * sum(sizes.values()), DAILY_SAMPLES * days)
    chance = min(wanted * weight / sum(n * _weight(*band) for band, n in sizes.items()), 1)
    if luck >= chance or await store.samples_drawn(conn, community.id, now - _DAY) >= MOST_IN_A_DAY:
        return None
    return chance


def _weight(route: Route, band: int) -> int:
    """Most hate that is missed has profanity or a raised score. One band has one weight."""
    return (5 if route is Route.SCREENED else 1) * (5 if band else 1)
