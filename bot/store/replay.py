"""Cases' scores without their text, grouped, for replaying them under other settings."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.domain.case import Label, Status, Trigger, Visibility
from bot.domain.message import CommunityId, Source
from bot.store.cases import CaseFilter
from bot.store.engine import many_rows
from bot.store.schema.core import cases
from classifier.verdict import Category, Route, Severity


class ScoredCases(NamedTuple):
    channel_id: str
    thread_id: str | None
    source: Source
    model: str
    route: Route
    hate: float
    offensive: float
    category: Category | None
    severity: Severity | None
    uncounted: bool
    bare_slur: bool
    overturned: bool
    confirmed: bool
    cases: int


async def scored_cases(
    conn: AsyncConnection, community: CommunityId, since: datetime, visibility: Visibility | None
) -> list[ScoredCases]:
    """Counters file a thread under its channel, so visibility goes by channel here too."""
    each = select(
        *(cases.c[name] for name in ScoredCases._fields[:-4]),
        (cases.c.trigger == Trigger.SLUR).label("bare_slur"),
        (cases.c.status == Status.OVERTURNED).label("overturned"),
        (cases.c.label == Label.HATE).label("confirmed"),
    ).where(*CaseFilter(community, since=since).conditions())
    if visibility:
        each = each.where(cases.c.channel_id.in_(visibility.channel_ids))
    kept = each.subquery().c
    return await many_rows(conn, select(*kept, func.count()).group_by(*kept), ScoredCases)
