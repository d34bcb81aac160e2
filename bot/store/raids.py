"""Queries on raids."""

from dataclasses import fields
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, distinct, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock
from bot.domain.case import Raid, RaidTally
from bot.domain.message import CommunityId
from bot.store.cases import IS_FLAG
from bot.store.schema.core import cases, raids
from classifier.verdict import Action

_COLUMNS = [raids.c[field.name] for field in fields(Raid)]


def _flagged_since(community: CommunityId, since: datetime) -> ColumnElement[bool]:
    return (cases.c.community == community) & (cases.c.created_at >= since) & IS_FLAG


async def has_flags(
    conn: AsyncConnection, community: CommunityId, since: datetime, until: datetime, at_least: int
) -> bool:
    """A flag counts at the time when its message was sent."""
    sent_at = func.coalesce(cases.c.sent_at, cases.c.created_at)
    query = select(cases.c.id).where(
        _flagged_since(community, since), sent_at.between(since, until)
    )
    return await conn.scalar(query.offset(at_least - 1).limit(1)) is not None


async def active(conn: AsyncConnection, community: CommunityId) -> Raid | None:
    query = select(*_COLUMNS).where(raids.c.community == community, raids.c.ends_at > clock.now())
    row = (await conn.execute(query.limit(1))).first()
    return Raid(*row) if row else None


async def get(conn: AsyncConnection, raid_id: int) -> Raid:
    return Raid(*(await conn.execute(select(*_COLUMNS).where(raids.c.id == raid_id))).one())


async def start(conn: AsyncConnection, community: CommunityId, ends_at: datetime) -> Raid:
    values = {"community": community, "started_at": clock.now(), "ends_at": ends_at}
    return Raid(*(await conn.execute(insert(raids).returning(*_COLUMNS), values)).one())


async def change(conn: AsyncConnection, raid_id: int, **values: Any) -> None:
    await conn.execute(update(raids).where(raids.c.id == raid_id), values)


async def absorb(conn: AsyncConnection, raid: Raid, since: datetime) -> None:
    """Make the flags raised since `since` part of the raid."""
    loose = _flagged_since(raid.community, since) & cases.c.raid_id.is_(None)
    await conn.execute(update(cases).where(loose).values(raid_id=raid.id))


async def tally(conn: AsyncConnection, raid_id: int) -> RaidTally:
    still_up = (cases.c.action == Action.DELETE) & cases.c.actionable & ~cases.c.removed
    totals = select(
        func.count(),
        func.count(distinct(cases.c.author_key)),
        func.count().filter(cases.c.removed),
        func.count().filter(still_up),
    ).where(cases.c.raid_id == raid_id)
    channels = select(cases.c.channel_id).distinct().where(cases.c.raid_id == raid_id)
    total, members, removed, not_removed = (await conn.execute(totals)).one()
    return RaidTally(total, members, removed, not_removed, tuple(await conn.scalars(channels)))
