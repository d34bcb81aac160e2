"""Copy a whole database, from either kind to the other. What is encrypted stays encrypted."""

import sqlite3
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import UserError
from bot.store.engine import Database
from bot.store.opening import migrate
from bot.store.schema import metadata, processes

_BATCH = 2000
_SQLITE_SEQUENCE = sa.table("sqlite_sequence", sa.column("name"), sa.column("seq"))
# Buttons carry these tables' numbers for ever.
_NEVER_REUSED = [t for t in metadata.sorted_tables if t.dialect_options["sqlite"]["autoincrement"]]


async def move(source: Database, target: Database) -> dict[str, int]:
    """From SQLite to an empty PostgreSQL, all or nothing. Returns each table's number of rows."""
    async with source.read() as reading, target.write() as writing:
        if await writing.run_sync(lambda conn: sa.inspect(conn).get_table_names()):
            raise UserError("The target database is not empty. Create a new one to move to.")
        copied = await _copy(reading, writing)
        for table in metadata.sorted_tables:
            if (id := table.autoincrement_column) is not None:
                sequence = sa.func.pg_get_serial_sequence(table.name, id.name)
                following = await _last_number(reading, table) + 1
                setting = sa.func.setval(sequence, sa.cast(following, sa.BigInteger), False)
                await writing.execute(sa.select(setting))
    return copied


async def snapshot(source: Database, file: Path) -> None:
    """One moment of a database that is in use, as a new SQLite file."""
    if not source.is_shared:
        return await source.rewrite(into=file)
    target = Database(sa.URL.create("sqlite", database=str(file)))
    try:
        async with source.read() as reading, target.write() as writing:
            await _copy(reading, writing)
    finally:
        await target.close()


async def skip_numbers(conn: AsyncConnection, count: int) -> None:
    """In SQLite, leave the next `count` case and raid numbers unused."""
    for table in _NEVER_REUSED:
        last = await _last_number(conn, table)
        await conn.execute(sa.delete(_SQLITE_SEQUENCE).filter_by(name=table.name))
        await conn.execute(sa.insert(_SQLITE_SEQUENCE).values(name=table.name, seq=last + count))


def is_in_use(file: Path) -> bool:
    """In WAL mode, any other connection, however idle, stands in the way of an exclusive one."""
    with closing(sqlite3.connect(file, timeout=0)) as conn:
        try:
            conn.executescript("PRAGMA locking_mode = EXCLUSIVE; SELECT * FROM sqlite_master")
        except sqlite3.DatabaseError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


async def _copy(reading: AsyncConnection, writing: AsyncConnection) -> dict[str, int]:
    await writing.run_sync(migrate)
    copied = {}
    for table in metadata.sorted_tables:
        if table is processes.shared_files:  # Each data_dir has them as files.
            continue
        raw = sa.table(table.name, *(sa.column(c.name, _stored_type(c)) for c in table.columns))
        copied[table.name] = 0
        async with reading.stream(sa.select(raw)) as result:
            async for rows in result.mappings().partitions(_BATCH):
                await writing.execute(sa.insert(raw), [dict(row) for row in rows])
                copied[table.name] += len(rows)
    return copied


def _stored_type(column: sa.ColumnElement[object]) -> sa.types.TypeEngine[object]:
    return column.type.impl_instance if isinstance(column.type, sa.TypeDecorator) else column.type


async def _last_number(sqlite: AsyncConnection, table: sa.Table) -> int:
    """Its newest rows may have been deleted."""
    noted = sa.select(_SQLITE_SEQUENCE.c.seq).filter_by(name=table.name)
    highest = sa.select(sa.func.max(table.autoincrement_column))
    return int(await sqlite.scalar(noted) or await sqlite.scalar(highest) or 0)
