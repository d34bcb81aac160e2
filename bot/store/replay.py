"""Cases' scores without their text, grouped, for replaying them under other settings."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.domain.case import Label, Status, Trigger
from bot.domain.counts import OFFENSIVE_BANDS, Cell, band_of
from bot.domain.message import CommunityId, Source
from bot.store.schema.core import cases


class ScoredCases(NamedTuple):
    cell: Cell
    thread_id: str | None
    source: Source
    hate: float
    offensive: float
    bare_slur: bool
    uncounted: bool
    status: Status
    label: Label | None
    cases: int


async def scored_cases(
    conn: AsyncConnection, community: CommunityId, since: datetime
) -> list[ScoredCases]:
    names = "channel_id thread_id source model route hate offensive category severity"
    kept = [cases.c[name] for name in f"{names} trigger uncounted status label".split()]
    query = (
        select(*kept, func.count().label("cases"))
        .where(cases.c.community == community, cases.c.created_at >= since)
        .group_by(*kept)
    )
    return [
        ScoredCases(
            Cell(
                row.channel_id,
                since.date(),
                row.model,
                row.route,
                band_of(row.hate),
                band_of(row.offensive, OFFENSIVE_BANDS),
                row.category,
                row.severity,
            ),
            row.thread_id,
            row.source,
            row.hate,
            row.offensive,
            row.trigger is Trigger.SLUR,
            row.uncounted,
            row.status,
            row.label,
            row.cases,
        )
        for row in await conn.execute(query)
    ]
