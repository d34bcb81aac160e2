"""Queries on cases and their history."""

from collections.abc import AsyncIterator, Collection
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, and_, func, insert, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock
from bot.domain.case import Case, Event, EventKind, Ruling, Status, Trigger, Visibility
from bot.domain.message import CommunityId, Person
from bot.store.columns import member_key
from bot.store.engine import Database
from bot.store.schema.core import cases, events
from classifier.verdict import Action, Category

CASE_COLUMNS = [cases.c[field.name] for field in fields(Case)]
IS_FLAG = cases.c.trigger.in_([trigger for trigger in Trigger if trigger.is_policy])
_EVENT_COLUMNS = [events.c[field.name] for field in fields(Event)]
_PAGE = 1000


@dataclass(frozen=True, slots=True)
class CaseFilter:
    """Every field that is set narrows the result."""

    community: CommunityId | None = None
    visibility: Visibility | None = None
    # From `member_key`.
    author_key: str | None = None
    channel_id: str | None = None
    statuses: Collection[Status] | None = None
    action: Action | None = None
    category: Category | None = None
    raid_id: int | None = None
    since: datetime | None = None
    until: datetime | None = None

    def conditions(self) -> list[ColumnElement[bool]]:
        names = ("community", "author_key", "action", "category", "raid_id")
        found = [cases.c[n] == getattr(self, n) for n in names if getattr(self, n) is not None]
        if self.channel_id:
            found.append(
                or_(cases.c.channel_id == self.channel_id, cases.c.thread_id == self.channel_id)
            )
        if self.statuses:
            found.append(cases.c.status.in_(self.statuses))
        if self.since:
            found.append(cases.c.created_at >= self.since)
        if self.until:
            found.append(cases.c.created_at < self.until)
        if seen := self.visibility:
            in_the_open = and_(~cases.c.private_thread, cases.c.channel_id.in_(seen.channel_ids))
            found.append(or_(in_the_open, cases.c.channel_id.in_(seen.private_threads_in)))
        return found


async def add(conn: AsyncConnection, **values: Any) -> Case:
    result = await conn.execute(insert(cases).returning(*CASE_COLUMNS), values)
    return Case(*result.one())


async def change(conn: AsyncConnection, case_id: int, **values: Any) -> Case:
    statement = update(cases).where(cases.c.id == case_id).returning(*CASE_COLUMNS)
    return Case(*(await conn.execute(statement, values)).one())


async def get(conn: AsyncConnection, case_id: int, *, lock: bool = False) -> Case | None:
    return (await get_many(conn, [case_id], lock=lock)).get(case_id)


async def get_many(
    conn: AsyncConnection, case_ids: Collection[int], *, lock: bool = False
) -> dict[int, Case]:
    query = select(*CASE_COLUMNS).where(cases.c.id.in_(case_ids))
    rows = await conn.execute(query.with_for_update() if lock else query)
    return {row.id: Case(*row) for row in rows}


async def latest_on(
    conn: AsyncConnection, subject_key: str, text_key: str
) -> tuple[Case | None, bool]:
    """The newest case on a subject, and whether it last saw this very text."""
    query = (
        select(cases.c.text_key == text_key, *CASE_COLUMNS)
        .where(cases.c.subject_key == subject_key)
        .order_by(cases.c.id.desc())
        .limit(1)
        .with_for_update()
    )
    row = (await conn.execute(query)).first()
    return (Case(*row[1:]), bool(row[0])) if row else (None, False)


async def search(
    conn: AsyncConnection, wanted: CaseFilter, *, limit: int, before_id: int | None = None
) -> list[Case]:
    """Newest first."""
    query = select(*CASE_COLUMNS).where(*wanted.conditions())
    if before_id is not None:
        query = query.where(cases.c.id < before_id)
    return [
        Case(*row) for row in await conn.execute(query.order_by(cases.c.id.desc()).limit(limit))
    ]


async def count(conn: AsyncConnection, wanted: CaseFilter) -> int:
    query = select(func.count()).select_from(cases).where(*wanted.conditions())
    return await conn.scalar(query) or 0


async def stream(db: Database, wanted: CaseFilter) -> AsyncIterator[Case]:
    """Oldest first, in short reads: a long one would keep erased text in SQLite's log."""
    query = select(*CASE_COLUMNS).where(*wanted.conditions()).order_by(cases.c.id).limit(_PAGE)
    after = 0
    while True:
        async with db.read() as conn:
            page = [Case(*row) for row in await conn.execute(query.where(cases.c.id > after))]
        for case in page:
            yield case
        if len(page) < _PAGE:
            return
        after = page[-1].id


async def add_event(
    conn: AsyncConnection,
    case: Case,
    kind: EventKind,
    actor: Person | None = None,
    *,
    ruling: Ruling | None = None,
    note: str | None = None,
) -> None:
    values = {
        "case_id": case.id,
        "at": clock.now(),
        "kind": kind,
        "ruling": ruling,
        "actor": actor,
        "actor_key": actor and member_key(case.community.platform, actor.id),
        "note": note,
    }
    await conn.execute(insert(events), values)


async def history(conn: AsyncConnection, case_id: int) -> tuple[Event, ...]:
    query = select(*_EVENT_COLUMNS).where(events.c.case_id == case_id).order_by(events.c.id)
    return tuple(Event(*row) for row in await conn.execute(query))
