"""Queries on the files that machines share through the database."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.engine import upsert
from bot.store.schema.processes import shared_files


async def stamps(conn: AsyncConnection) -> dict[str, str | None]:
    """By name. None marks a file that has been deleted."""
    rows = await conn.execute(select(shared_files.c.name, shared_files.c.stamp))
    return {row.name: row.stamp for row in rows}


async def get(conn: AsyncConnection, name: str) -> bytes | None:
    query = select(shared_files.c.content).where(shared_files.c.name == name)
    content: bytes | None = await conn.scalar(query)
    return content


async def put(conn: AsyncConnection, name: str, stamp: str | None, content: bytes | None) -> None:
    row = upsert(conn, shared_files).values(name=name, stamp=stamp, content=content)
    newer = {"stamp": row.excluded.stamp, "content": row.excluded.content}
    await conn.execute(row.on_conflict_do_update(index_elements=["name"], set_=newer))
