"""Connections and transactions. All that differs between SQLite and PostgreSQL is here."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any

from sqlalchemy import URL, Connection, Table, event
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import InterfaceError, OperationalError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.store.columns import VAULTS
from bot.store.vault import Vault

# Faults of the database rather than of a query. asyncpg raises OSError when it cannot connect.
UNAVAILABLE = (OperationalError, InterfaceError, OSError)

_ASYNC_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgresql": "postgresql+asyncpg"}
_SQLITE_PRAGMAS: Sequence[str] = (
    "busy_timeout = 10000",
    "journal_mode = WAL",
    # A case must outlive a power cut, since its message may have been deleted by then.
    "synchronous = FULL",
    "foreign_keys = ON",
    "secure_delete = ON",
)


def upsert(conn: AsyncConnection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that takes an ON CONFLICT clause."""
    return sqlite.insert(table) if conn.dialect.name == "sqlite" else postgresql.insert(table)


class Database:
    def __init__(self, url: URL) -> None:
        url = url.set(drivername=_ASYNC_DRIVERS.get(url.drivername, url.drivername))
        self._is_sqlite = url.get_backend_name() == "sqlite"
        if self._is_sqlite:
            # Writers queue for one connection, rather than poll for SQLite's one lock.
            self._writer = _sqlite_engine(url, "BEGIN IMMEDIATE", connections=1)
            self._reader = _sqlite_engine(url, "BEGIN", connections=4)
        else:
            self._writer = self._reader = create_async_engine(
                url, hide_parameters=True, pool_pre_ping=True
            )

    def unlock(self, vault: Vault) -> None:
        VAULTS[self._writer.dialect] = VAULTS[self._reader.dialect] = vault

    def read(self) -> AbstractAsyncContextManager[AsyncConnection]:
        return self._reader.connect()

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncConnection]:
        """One transaction. Never nest it, nor call a platform inside it."""
        async with self._writer.begin() as conn:
            yield conn

    async def rewrite(self) -> None:
        """Rebuild SQLite's file: secure_delete misses the copies left when rows change page."""
        if self._is_sqlite:
            async with self._writer.connect() as conn:
                driver: Any = (await conn.get_raw_connection()).driver_connection
                await driver.execute_fetchall("VACUUM")

    async def wipe_deleted(self) -> bool:
        """Leave no copy of deleted rows in SQLite's log. False if a long read prevented it."""
        if not self._is_sqlite:
            return True
        for _ in range(5):
            async with self._writer.connect() as conn:
                driver: Any = (await conn.get_raw_connection()).driver_connection
                # Waiting for a reader here would hold up every writer.
                await driver.execute_fetchall("PRAGMA busy_timeout = 200")
                try:
                    [(blocked, *_)] = await driver.execute_fetchall(
                        "PRAGMA wal_checkpoint(TRUNCATE)"
                    )
                finally:
                    await driver.execute_fetchall(f"PRAGMA {_SQLITE_PRAGMAS[0]}")
            if not blocked:
                return True
            await asyncio.sleep(0.2)
        return False

    async def close(self) -> None:
        await self._reader.dispose()
        await self._writer.dispose()


def _sqlite_engine(url: URL, begin: str, connections: int) -> AsyncEngine:
    engine = create_async_engine(
        url, pool_size=connections, max_overflow=0, pool_timeout=120, hide_parameters=True
    )

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _record: Any) -> None:
        # The driver's own transactions leave out SELECT and DDL.
        connection.isolation_level = None
        cursor = connection.cursor()
        for pragma in _SQLITE_PRAGMAS:
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    @event.listens_for(engine.sync_engine, "begin")
    def start(connection: Connection) -> None:
        connection.exec_driver_sql(begin)

    return engine
