"""Queries on communities and the log of their settings."""

from dataclasses import fields, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock
from bot.domain.community import Change, Community
from bot.domain.message import CommunityId, Person
from bot.store.columns import member_key
from bot.store.engine import upsert
from bot.store.schema.core import changes, communities

_FIELDS = [field.name for field in fields(Community)]
_COLUMNS = [communities.c[name] for name in _FIELDS]
_CHANGE_COLUMNS = [changes.c[field.name] for field in fields(Change)]
_NEVER = datetime.fromtimestamp(0, UTC)


async def load_all(conn: AsyncConnection, changed_after: datetime | None = None) -> list[Community]:
    query = select(*_COLUMNS).where(communities.c.changed_at > (changed_after or _NEVER))
    stored = (Community(*row) for row in await conn.execute(query))
    return [replace(each, settings=each.settings.compact()) for each in stored]


async def last_change(conn: AsyncConnection) -> datetime:
    return await conn.scalar(select(func.max(communities.c.changed_at))) or _NEVER


async def left_before(conn: AsyncConnection, moment: datetime) -> set[CommunityId]:
    query = select(communities.c.id).where(communities.c.left_at <= moment)
    return set(await conn.scalars(query))


async def get_for_update(conn: AsyncConnection, id: CommunityId) -> Community | None:
    query = select(*_COLUMNS).where(communities.c.id == id).with_for_update()
    row = (await conn.execute(query)).first()
    return Community(*row) if row else None


async def save(conn: AsyncConnection, community: Community) -> None:
    """Only in a transaction that has the whole database to itself."""
    values = {name: getattr(community, name) for name in _FIELDS}
    values["changed_at"] = max(clock.now(), await last_change(conn) + timedelta(microseconds=1))
    statement = upsert(conn, communities).values(values)
    await conn.execute(statement.on_conflict_do_update(index_elements=["id"], set_=values))


async def delete_left_before(conn: AsyncConnection, moment: datetime) -> None:
    await conn.execute(delete(communities).where(communities.c.left_at <= moment))


async def log_change(
    conn: AsyncConnection,
    community: CommunityId,
    actor: Person,
    summary: str,
    before: dict[str, Any] | None,
) -> None:
    values = {
        "community": community,
        "at": clock.now(),
        "actor": actor,
        "actor_key": member_key(community.platform, actor.id),
        "summary": summary,
        "before": before,
    }
    await conn.execute(insert(changes), values)


async def recent_changes(
    conn: AsyncConnection, community: CommunityId, *, limit: int, undoable: bool = False
) -> list[Change]:
    """Newest first."""
    query = select(*_CHANGE_COLUMNS).where(changes.c.community == community)
    if undoable:
        query = query.where(changes.c.before.is_not(None), ~changes.c.undone)
    rows = await conn.execute(query.order_by(changes.c.id.desc()).limit(limit))
    return [Change(*row) for row in rows]


async def mark_undone(conn: AsyncConnection, change_id: int) -> bool:
    statement = update(changes).where(changes.c.id == change_id, ~changes.c.undone)
    return bool((await conn.execute(statement.values(undone=True))).rowcount)
