"""Sums for the dashboard's charts."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from sqlalchemy import Date, case, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.domain.case import Evidence, Status, Visibility
from bot.domain.message import CommunityId
from bot.store.browse import NEWEST_FIRST, Stretch
from bot.store.cases import IS_FLAG
from bot.store.schema.core import cases, counters


class Reviewed(NamedTuple):
    cases: int
    overturned: int


async def messages_by_day(
    conn: AsyncConnection, community: CommunityId, visibility: Visibility | None, since: date
) -> dict[date, int]:
    query = (
        select(counters.c.day, func.sum(counters.c.messages))
        .where(counters.c.community == community, counters.c.day >= since)
        .group_by(counters.c.day)
    )
    if visibility:
        query = query.where(counters.c.channel_id.in_(visibility.channel_ids))
    return {day: int(messages) for day, messages in await conn.execute(query)}


async def flags_by_day(conn: AsyncConnection, within: Stretch) -> dict[date, int]:
    day = func.date(cases.c.created_at, type_=Date).label("day")
    query = select(day, func.count()).where(*within.conditions, IS_FLAG).group_by("day")
    return {row.day: row[1] for row in await conn.execute(query)}


async def reviews_by_score(
    conn: AsyncConnection, within: Stretch, floors: Sequence[float]
) -> dict[int, Reviewed]:
    """Reviewed flags, by the position of the highest of `floors` that their hate score reaches."""
    band = case(*((cases.c.hate >= floors[i], i) for i in reversed(range(len(floors)))))
    overturned = func.count().filter(cases.c.status == Status.OVERTURNED)
    is_reviewed = cases.c.status.not_in([status for status in Status if status.awaits_review])
    query = (
        select(band.label("band"), func.count(), overturned)
        .where(*within.conditions, IS_FLAG, is_reviewed)
        .group_by("band")
    )
    return {band: Reviewed(*counts) for band, *counts in await conn.execute(query)}


async def flagged_texts(conn: AsyncConnection, within: Stretch, limit: int) -> list[Evidence]:
    """The newest that have been neither overturned nor erased."""
    stands = (cases.c.status != Status.OVERTURNED, cases.c.evidence.is_not(None))
    query = select(cases.c.evidence).where(*within.conditions, IS_FLAG, *stands)
    return list(await conn.scalars(query.order_by(*NEWEST_FIRST).limit(limit)))
