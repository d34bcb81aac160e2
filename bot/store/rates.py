"""Queries for rates: the evidence that they are made from, and their history."""

from collections.abc import Collection
from datetime import date, datetime, timedelta

from sqlalchemy import ColumnElement, delete, exists, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.domain.case import EventKind, Label, Status, Trigger
from bot.domain.counts import HATE_BANDS, Count
from bot.domain.message import CommunityId
from bot.domain.rates import Kind, Labelled, Rates, Report
from bot.store.cases import IS_FLAG
from bot.store.engine import many_rows, upsert
from bot.store.schema.core import cases, counters, events
from bot.store.schema.rates import daily_rates, weekly_reports
from classifier.verdict import Route

HISTORY = timedelta(days=400)


# None stands for every channel.
Channels = Collection[str] | None


def _cases_since(
    community: CommunityId, since: datetime, channel_ids: Channels = None
) -> ColumnElement[bool]:
    recent = (cases.c.community == community) & (cases.c.created_at >= since)
    return recent if channel_ids is None else recent & cases.c.channel_id.in_(channel_ids)


async def messages(
    conn: AsyncConnection, community: CommunityId, since: date, channel_ids: Channels
) -> dict[Kind, Count]:
    kind = [counters.c[name] for name in ("channel_id", "model", "route", "hate_band", "category")]
    query = (
        select(*kind, func.sum(counters.c.messages), func.sum(counters.c.hate_sum))
        .where(counters.c.community == community, counters.c.day >= since)
        .group_by(*kind)
    )
    if channel_ids is not None:
        query = query.where(counters.c.channel_id.in_(channel_ids))
    return {Kind(*row[:5]): Count(int(row[5]), row[6]) for row in await conn.execute(query)}


async def flags(
    conn: AsyncConnection, community: CommunityId, since: datetime, channel_ids: Channels
) -> dict[Kind, Count]:
    """Those of the counted messages that the policy flagged."""
    band = func.floor(cases.c.hate * HATE_BANDS).label("band")
    kind = [cases.c.channel_id, cases.c.model, cases.c.route, band, cases.c.category]
    query = (
        select(*kind, func.count(), func.sum(cases.c.hate))
        .where(_cases_since(community, since, channel_ids), IS_FLAG, ~cases.c.uncounted)
        .group_by(*kind)
    )
    found: dict[Kind, Count] = {}
    for channel_id, model, route, floor, category, *totals in await conn.execute(query):
        count, hate_sum = totals
        # A score of exactly 1 belongs to the top band.
        key = Kind(channel_id, model, route, min(int(floor), HATE_BANDS - 1), category)
        earlier = found.get(key, Count(0, 0))
        found[key] = Count(earlier.messages + count, earlier.hate_sum + hate_sum)
    return found


async def labels(
    conn: AsyncConnection, community: CommunityId, since: datetime, channel_ids: Channels = None
) -> list[Labelled]:
    appealed = exists().where(events.c.case_id == cases.c.id, events.c.kind == EventKind.APPEALED)
    each = (
        select(*(cases.c[name] for name in Labelled._fields[:-2]), appealed.label("appealed"))
        .where(_cases_since(community, since, channel_ids), cases.c.label.in_(list(Label)))
        .subquery()
    )
    return await many_rows(conn, select(*each.c, func.count()).group_by(*each.c), Labelled)


async def flags_by_status(
    conn: AsyncConnection, community: CommunityId, since: datetime, channel_ids: Channels
) -> dict[Status, int]:
    flagged = (_cases_since(community, since, channel_ids), IS_FLAG)
    query = select(cases.c.status, func.count()).where(*flagged).group_by(cases.c.status)
    return {row.status: row[1] for row in await conn.execute(query)}


async def has_traffic_outside(
    conn: AsyncConnection, community: CommunityId, since: date, channel_ids: Collection[str]
) -> bool:
    recent = (counters.c.community == community, counters.c.day >= since)
    outside = exists().where(*recent, counters.c.channel_id.not_in(channel_ids))
    return bool(await conn.scalar(select(outside)))


async def band_sizes(
    conn: AsyncConnection, community: CommunityId, since: date
) -> dict[tuple[Route, int], int]:
    band = (counters.c.route, counters.c.hate_band)
    query = (
        select(*band, func.sum(counters.c.messages))
        .where(counters.c.community == community, counters.c.day >= since)
        .group_by(*band)
    )
    return {(route, band): int(n) for route, band, n in await conn.execute(query)}


async def samples_drawn(conn: AsyncConnection, community: CommunityId, since: datetime) -> int:
    drawn = (_cases_since(community, since), cases.c.trigger == Trigger.SAMPLE)
    return await conn.scalar(select(func.count()).where(*drawn)) or 0


async def save(conn: AsyncConnection, community: CommunityId, report: Report) -> None:
    """Replace that day's point and that week's report, and drop those that are too old."""
    monday = report.day - timedelta(days=report.day.weekday())
    for table, when, day, value in (
        (daily_rates, "day", report.day, {"rates": report.overall}),
        (weekly_reports, "monday", monday, {"report": report}),
    ):
        statement = upsert(conn, table).values({"community": community, when: day, **value})
        key = list(table.primary_key)
        await conn.execute(statement.on_conflict_do_update(index_elements=key, set_=value))
        too_old = table.c[when] < report.day - HISTORY
        await conn.execute(delete(table).where(table.c.community == community, too_old))


async def history(conn: AsyncConnection, community: CommunityId, since: date) -> dict[date, Rates]:
    """The whole community's rates by day, oldest first."""
    query = (
        select(daily_rates.c.day, daily_rates.c.rates)
        .where(daily_rates.c.community == community, daily_rates.c.day >= since)
        .order_by(daily_rates.c.day)
    )
    return {row.day: row.rates for row in await conn.execute(query)}


async def reports(conn: AsyncConnection, community: CommunityId, weeks: int) -> list[Report]:
    """One a week, newest first. The first is the latest that has been stored."""
    query = select(weekly_reports.c.report).where(weekly_reports.c.community == community)
    return list(await conn.scalars(query.order_by(weekly_reports.c.monday.desc()).limit(weeks)))
