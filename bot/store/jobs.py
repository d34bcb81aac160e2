"""When each scheduled job last ran."""

from datetime import datetime

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.engine import upsert
from bot.store.schema.processes import jobs


async def last_run(conn: AsyncConnection, name: str) -> datetime | None:
    found: datetime | None = await conn.scalar(select(jobs.c.last_run).where(jobs.c.name == name))
    return found


async def note_run(conn: AsyncConnection, name: str, started: datetime) -> None:
    row = upsert(conn, jobs).values(name=name, last_run=started)
    await conn.execute(
        row.on_conflict_do_update(index_elements=["name"], set_={"last_run": started})
    )
