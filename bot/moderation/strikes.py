"""Strikes, and the ladder of timeouts that they climb."""

from datetime import timedelta

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock
from bot.domain.case import Case
from bot.domain.settings import Settings
from bot.moderation import steps
from bot.store import strikes
from bot.store.actions import NewStep
from bot.store.columns import member_key

# Messages this close together are one outburst: its author had no time to heed the first notice.
BURST = timedelta(minutes=1)
_LEAST_MODERATOR_TIMEOUT_MINUTES = 10


async def live_strikes(conn: AsyncConnection, case: Case) -> int:
    if case.member is None:
        return 0
    key = member_key(case.community.platform, case.member.id)
    return len(await strikes.live(conn, key, case.community))


async def strike(
    conn: AsyncConnection, case: Case, settings: Settings, *, moderator_timeout: bool = False
) -> list[NewStep]:
    """Record a strike for the case, and return the timeout that follows, if any."""
    if case.member is None:
        return []
    key = member_key(case.community.platform, case.member.id)
    expires_at = clock.now() + timedelta(days=settings.strike_days)
    is_new = await strikes.add_once(conn, case, key, expires_at, BURST)
    if not moderator_timeout and not (is_new and settings.timeouts):
        return []
    minutes = settings.timeout_minutes(await live_strikes(conn, case))
    if moderator_timeout:
        minutes = max(minutes, _LEAST_MODERATOR_TIMEOUT_MINUTES)
    until = clock.now() + timedelta(minutes=minutes)
    return [steps.timeout(case, until, automatic=not moderator_timeout)] if minutes else []
