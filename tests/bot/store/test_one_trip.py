import asyncio
import threading

import aiosqlite
import pytest
from sqlalchemy import URL, exc, text

from bot.store import one_trip
from bot.store.engine import Database

NUMBERS = text("SELECT n FROM t ORDER BY n")


@pytest.fixture
async def db(tmp_path, monkeypatch):
    monkeypatch.setattr(one_trip, "_ROWS_AT_ONCE", 3)
    db = Database(URL.create("sqlite", database=str(tmp_path / "db")))
    async with db.write() as conn:
        await conn.execute(text("CREATE TABLE t (n INTEGER UNIQUE)"))
    yield db
    await db.close()


async def fill(db, count):
    async with db.write() as conn:
        added = await conn.execute(
            text("INSERT INTO t VALUES (:n)"), [{"n": n} for n in range(count)]
        )
        assert added.rowcount == count


@pytest.mark.parametrize("count", [2, 3, 4, 6, 7])
async def test_every_row_comes_back_however_it_is_fetched(db, count):
    await fill(db, count)
    async with db.read() as conn:
        assert list(await conn.scalars(NUMBERS)) == [*range(count)]
        async with conn.stream(NUMBERS) as result:
            assert [n async for rows in result.partitions(2) for (n,) in rows] == [*range(count)]
    async with db.write() as conn:
        deleted = await conn.execute(text("DELETE FROM t RETURNING n"))
        assert len(deleted.all()) == deleted.rowcount == count


async def test_a_statement_takes_one_trip(db, monkeypatch):
    trips, make = [], aiosqlite.Connection._execute
    async with db.read() as conn:
        await conn.execute(NUMBERS)
        monkeypatch.setattr(
            aiosqlite.Connection, "_execute", lambda *a: trips.append(a) or make(*a)
        )
        await conn.execute(NUMBERS)
        assert len(trips) == 1


async def test_a_statement_that_fails_is_abandoned_or_is_cancelled_keeps_no_lock(db):
    await fill(db, 9)
    with pytest.raises(exc.IntegrityError):
        await fill(db, 2)
    async with db.read() as conn, conn.stream(NUMBERS) as result:
        assert await result.fetchone() == (0,)

    entered, go = threading.Event(), threading.Event()

    async def slow_read():
        async with db.read() as conn:
            driver = (await conn.get_raw_connection()).driver_connection
            await driver.create_function("slow", 0, lambda: entered.set() or go.wait(30))
            await conn.execute(text("SELECT slow() FROM t"))

    reading = asyncio.create_task(slow_read())
    await asyncio.to_thread(entered.wait, 30)
    reading.cancel()
    await asyncio.sleep(0)
    go.set()
    with pytest.raises(asyncio.CancelledError):
        await reading
    async with db.write() as conn:
        await conn.execute(text("DELETE FROM t"))
    assert await db.wipe_deleted()
