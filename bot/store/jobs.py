"""When each scheduled job last ran, and which process holds it now."""

from datetime import datetime, timedelta

from sqlalchemy import or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock
from bot.store.engine import upsert
from bot.store.schema.core import jobs


async def register(conn: AsyncConnection, name: str) -> None:
    """A new job's schedule starts now."""
    statement = upsert(conn, jobs).values(name=name, last_run=clock.now())
    await conn.execute(statement.on_conflict_do_nothing(index_elements=["name"]))


async def last_run(conn: AsyncConnection, name: str) -> datetime:
    found: datetime = (await conn.scalars(select(jobs.c.last_run).where(jobs.c.name == name))).one()
    return found


async def claim(conn: AsyncConnection, name: str, last_run: datetime, lease: timedelta) -> bool:
    now = clock.now()
    is_free = or_(jobs.c.lease_until.is_(None), jobs.c.lease_until < now)
    statement = update(jobs).where(jobs.c.name == name, jobs.c.last_run == last_run, is_free)
    return bool((await conn.execute(statement.values(lease_until=now + lease))).rowcount)


async def extend(conn: AsyncConnection, name: str, lease: timedelta) -> None:
    held = update(jobs).where(jobs.c.name == name, jobs.c.lease_until.is_not(None))
    await conn.execute(held.values(lease_until=clock.now() + lease))


async def release(conn: AsyncConnection, name: str, last_run: datetime) -> None:
    statement = update(jobs).where(jobs.c.name == name)
    await conn.execute(statement.values(last_run=last_run, lease_until=None))
