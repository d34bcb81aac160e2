"""Queries on the cases that moderators have labelled, for retraining."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.domain.case import Label
from bot.store.schema.core import cases

_LABELLED = cases.c.label.in_(list(Label)) & ~cases.c.erase_requested


async def texts(conn: AsyncConnection) -> list[tuple[int, Label, str]]:
    """Oldest first, less those whose text is gone or is to be erased."""
    query = select(cases.c.id, cases.c.label, cases.c.evidence).order_by(cases.c.id)
    rows = await conn.execute(query.where(_LABELLED, cases.c.evidence.is_not(None)))
    return [(case_id, label, evidence.text) for case_id, label, evidence in rows]


async def text_kept(conn: AsyncConnection) -> dict[int, bool]:
    """By case, whether its text has yet to expire. Erased and deleted cases are left out."""
    query = select(cases.c.id, cases.c.evidence.is_not(None)).where(_LABELLED)
    return {case_id: bool(kept) for case_id, kept in await conn.execute(query)}
