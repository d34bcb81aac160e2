"""Raid mode: many flags in a short time share one alert, and nobody is answered in public."""

from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.domain.case import Case
from bot.domain.settings import Settings
from bot.moderation import steps
from bot.store import actions, raids

WINDOW = timedelta(minutes=1)
# How long a raid outlasts the last moment at which flags came fast enough to start one.
COOLDOWN = timedelta(minutes=3)


async def watch(
    conn: AsyncConnection, case: Case, settings: Settings, sent_at: datetime | None
) -> Case:
    """Start or prolong a raid if this new case calls for it. Returns the case as it now is."""
    since = case.created_at - WINDOW
    ends_at = case.created_at + COOLDOWN
    # Flags from history come all at once, newest first, so they go by when they were sent.
    start = sent_at or since
    is_surge = await raids.has_flags(
        conn, case.community, start, start + WINDOW, settings.raid_flags
    )
    raid = await raids.active(conn, case.community)
    if raid is None:
        if not is_surge:
            return case
        raid = await raids.start(conn, case.community, ends_at)
        await raids.absorb(conn, raid, since)
        await actions.queue(conn, steps.raid_alert(raid))
    else:
        await raids.absorb(conn, raid, case.created_at)
        if is_surge:
            await raids.change(conn, raid.id, ends_at=ends_at)
    return replace(case, raid_id=raid.id)
