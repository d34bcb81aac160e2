"""Queries that find and remove what is stored on people."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

from sqlalchemy import ColumnElement, Table, func, select, true, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock
from bot.domain.case import Case
from bot.domain.message import Answered, CommunityId, Source
from bot.store import cases as case_queries
from bot.store.cases import CASE_COLUMNS
from bot.store.schema.core import cases, changes, events, strikes


def _within(table: Table, community: CommunityId | None) -> ColumnElement[bool]:
    return table.c.community == community if community else true()


async def _cases(conn: AsyncConnection, *conditions: ColumnElement[bool]) -> list[Case]:
    return [Case(*row) for row in await conn.execute(select(*CASE_COLUMNS).where(*conditions))]


async def written_by(
    conn: AsyncConnection, member_key: str, community: CommunityId | None
) -> list[Case]:
    return await _cases(conn, cases.c.author_key == member_key, _within(cases, community))


async def on_message(conn: AsyncConnection, platform: str, message_id: str) -> list[Case]:
    found = await _cases(conn, cases.c.message_id == message_id)
    return [case for case in found if case.community.platform == platform]


async def quoting(
    conn: AsyncConnection, member_key: str, community: CommunityId | None
) -> list[Case]:
    """Other people's cases that hold an excerpt of this member's message, which they answered."""
    return await _cases(conn, cases.c.answered_key == member_key, _within(cases, community))


async def answering(conn: AsyncConnection, platform: str, message_ids: set[str]) -> list[Case]:
    """The answered ID is sealed, so every case that answers anything is read."""
    return [
        case
        for case in await _cases(conn, cases.c.answered_key.is_not(None))
        if case.community.platform == platform
        and case.evidence
        and case.evidence.answered
        and case.evidence.answered.message_id in message_ids
    ]


async def acted_on(
    conn: AsyncConnection, member_key: str, community: CommunityId | None
) -> list[Case]:
    """The cases that this member reported, appealed or reviewed."""
    theirs = select(events.c.case_id).where(events.c.actor_key == member_key)
    return await _cases(conn, cases.c.id.in_(theirs), _within(cases, community))


async def count_changes(
    conn: AsyncConnection, member_key: str, community: CommunityId | None
) -> int:
    query = select(func.count()).where(changes.c.actor_key == member_key)
    return await conn.scalar(query.where(_within(changes, community))) or 0


async def drop_excerpt(conn: AsyncConnection, case: Case) -> None:
    evidence = case.evidence
    if evidence and evidence.answered:
        evidence = replace(evidence, answered=Answered(evidence.answered.message_id))
    await case_queries.change(conn, case.id, evidence=evidence, answered_key=None)


async def forget_actor(conn: AsyncConnection, member_key: str, in_cases: Collection[int]) -> None:
    theirs = (events.c.actor_key == member_key) & events.c.case_id.in_(in_cases)
    await conn.execute(update(events).where(theirs).values(actor=None, actor_key=None, note=None))


async def forget_changes(
    conn: AsyncConnection, member_key: str, community: CommunityId | None
) -> None:
    logged = (changes.c.actor_key == member_key) & _within(changes, community)
    await conn.execute(update(changes).where(logged).values(actor=None, actor_key=None))


async def request(conn: AsyncConnection, case: Case, by: datetime) -> None:
    expires_at = min(case.expires_at or by, by)
    await case_queries.change(conn, case.id, expires_at=expires_at, erase_requested=True)


async def scrub_expired(conn: AsyncConnection, limit: int) -> list[Case]:
    """Remove the text and the people from expired cases. Their scores and labels stay."""
    query = select(cases.c.id).where(cases.c.expires_at <= clock.now()).limit(limit)
    ids = list(await conn.scalars(query))
    if not ids:
        return []
    chosen = cases.c.id.in_(ids)
    await conn.execute(
        update(events)
        .where(events.c.case_id.in_(ids))
        .values(actor=None, actor_key=None, note=None)
    )
    requested = select(cases.c.id).where(chosen, cases.c.erase_requested)
    await conn.execute(update(strikes).where(strikes.c.case_id.in_(requested)).values(case_id=None))
    # A nickname's keys are made from its member's ID.
    nickname = chosen & (cases.c.source == Source.NICKNAME) & cases.c.erase_requested
    await conn.execute(update(cases).where(nickname).values(subject_key=None, text_key=None))
    gone = dict.fromkeys(("author", "author_key", "answered_key", "evidence", "expires_at"))
    rows = await conn.execute(update(cases).where(chosen).values(gone).returning(*CASE_COLUMNS))
    return [Case(*row) for row in rows]
