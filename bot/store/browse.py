"""Page through cases at a cost that does not grow with their number.

A query walks one index, newest first, and tests the remaining conditions on at most `REACH` rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, false, func, select, true
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.domain.case import Case
from bot.store import cases as case_queries
from bot.store.cases import CaseFilter
from bot.store.schema.core import cases

REACH = 20_000
NEWEST_FIRST = (cases.c.created_at.desc(), cases.c.id.desc())

Conditions = list[ColumnElement[bool]]


class Position(NamedTuple):
    created_at: datetime
    id: int


@dataclass(frozen=True, slots=True)
class Page:
    cases: list[Case]
    # Where the next page starts. A page that ran out of reach has one although it is not full.
    next: Position | None


class Stretch(NamedTuple):
    """Part of one index."""

    conditions: Conditions
    # Its oldest case, if the index goes on beyond it.
    end: Position | None


async def stretches(
    conn: AsyncConnection, wanted: CaseFilter, reach: int, before: Position | None = None
) -> list[Stretch]:
    """Where to look for what is wanted: one stretch, or one for each of several statuses."""
    until, rest = wanted.until, wanted.conditions()
    if before:
        just_after = before.created_at + timedelta(microseconds=1)
        until = min(until or just_after, just_after)
    # Wrapped, these are no use to a query planner, which must then walk the index chosen here.
    remaining = and_(true(), *rest).is_(true())
    found = []
    for walk in _walks(wanted):
        walked = [*walk, *([~_from(before)] if before else [])]
        dates = CaseFilter(since=wanted.since, until=until)
        query = select(cases.c.created_at, cases.c.id).where(*walked, *dates.conditions())
        edge = (await conn.execute(query.order_by(*NEWEST_FIRST).offset(reach - 1).limit(2))).all()
        end = Position(*edge[0]) if len(edge) == 2 else None
        if end:
            dates = replace(dates, since=end.created_at)
            walked.append(_from(end))
        found.append(Stretch([*walked, *dates.conditions(), remaining], end))
    return found


def _from(position: Position) -> ColumnElement[bool]:
    """That case and all newer ones."""
    later, same = (
        cases.c.created_at > position.created_at,
        cases.c.created_at == position.created_at,
    )
    return (later | (same & (cases.c.id >= position.id))).is_(true())


def _walks(wanted: CaseFilter) -> list[Conditions]:
    """The conditions of the index that is likely to hold the fewest cases."""
    seen = wanted.visibility
    if seen and wanted.channel_id and wanted.channel_id not in seen.channel_ids:
        return [[false()]]  # Even where a walk of it stopped would tell of a hidden channel.
    if wanted.author_key:
        return [CaseFilter(author_key=wanted.author_key).conditions()]
    within = CaseFilter(wanted.community).conditions()
    by_status = [[*within, cases.c.status == status] for status in wanted.statuses or ()]
    is_queue = wanted.statuses and all(status.awaits_review for status in wanted.statuses)
    if wanted.community and not is_queue:
        if wanted.channel_id:
            return [[*within, cases.c.channel_id == wanted.channel_id]]
        if wanted.category:
            return [[*within, cases.c.category == wanted.category]]
    return by_status or [within]


async def page(
    conn: AsyncConnection,
    wanted: CaseFilter,
    size: int,
    before: Position | None = None,
    reach: int = REACH,
) -> Page:
    """Newest first. `wanted.channel_id` names a channel, which includes its threads."""
    searched = await stretches(conn, wanted, reach, before)
    end = max((stretch.end for stretch in searched if stretch.end), default=None)
    found: list[Position] = []
    for stretch in searched:
        query = select(cases.c.created_at, cases.c.id).where(*stretch.conditions)
        rows = await conn.execute(query.order_by(*NEWEST_FIRST).limit(size + 1))
        found += [Position(*row) for row in rows]
    found = sorted((each for each in found if end is None or each >= end), reverse=True)
    shown = [position.id for position in found[:size]]
    by_id = await case_queries.get_many(conn, shown)
    following = found[size - 1] if len(found) > size else end
    return Page([by_id[id] for id in shown if id in by_id], following)


class Tally(NamedTuple):
    cases: int
    # Whether there may be more.
    is_partial: bool


async def tally(conn: AsyncConnection, wanted: CaseFilter, reach: int) -> Tally:
    searched = await stretches(conn, wanted, reach)
    counting = select(func.count()).select_from(cases)
    counts = [await conn.scalar(counting.where(*each.conditions)) or 0 for each in searched]
    return Tally(sum(counts), any(each.end for each in searched))


async def known_author(conn: AsyncConnection, keys: Sequence[str]) -> str:
    """Of one member ID's keys on several platforms, the first that has a case, or else the last."""
    for key in keys[:-1]:
        if await conn.scalar(select(cases.c.id).where(cases.c.author_key == key).limit(1)):
            return key
    return keys[-1]
