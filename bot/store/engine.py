"""Connections and transactions, which behave alike on SQLite and PostgreSQL."""

import asyncio
import sqlite3
import zlib
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Executable, Table, event, exc, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.errors import UserError
from bot.store.columns import VAULTS
from bot.store.one_trip import OneTripCursor
from bot.store.vault import Vault

LOCK_WAIT_SECONDS = 10
_POOL = {"max_overflow": 0, "pool_timeout": 120, "hide_parameters": True}
_READERS = 4
_ROWS_A_TURN = 2000

_SQLITE_WRITER: Sequence[str] = (
    "journal_mode = WAL",
    # A case must outlive a power cut, since its message may have been deleted by then.
    "synchronous = FULL",
    "foreign_keys = ON",
    "secure_delete = ON",
)
# By default a server has room for some 6,400 locks in all.
_MOST_LOCKS = 256
# Everyone takes the database's lock first, and then their own in order, so none can deadlock.
_LOCK_ALL = text("SELECT pg_advisory_xact_lock(0, 0)")
_LOCK_SOME = text(
    "SELECT pg_advisory_xact_lock(key) FROM pg_advisory_xact_lock_shared(0, 0) AS whole "
    "LEFT JOIN unnest(CAST(:keys AS bigint[])) AS key ON true"
)

T = TypeVar("T")
Upsert = sqlite.Insert | postgresql.Insert
Prepared = Callable[[AsyncConnection], Executable]
_INSERTS: dict[str, Callable[[Table], Upsert]] = {
    "sqlite": sqlite.insert,
    "postgresql": postgresql.insert,
}


class Unavailable(UserError):
    """A fault of the database rather than of a query: the same work may succeed later."""


def upsert(conn: AsyncConnection, table: Table) -> Upsert:
    """An INSERT that takes an ON CONFLICT clause."""
    return _INSERTS[conn.dialect.name](table)


def prepared_upsert(table: Table, finish: Callable[[Upsert], Executable]) -> Prepared:
    """For the way of every message, where building a statement costs more than running it."""
    statements = {name: finish(insert(table)) for name, insert in _INSERTS.items()}
    return lambda conn: statements[conn.dialect.name]


async def many_rows(conn: AsyncConnection, query: Executable, make: Callable[..., T]) -> list[T]:
    """`make(*row)` for each row, a few at a time, so that the event loop goes on meanwhile."""
    async with conn.stream(query) as result:
        return [make(*row) async for rows in result.partitions(_ROWS_A_TURN) for row in rows]


class Database:
    """A process's writers queue for one connection, and each read sees one snapshot."""

    def __init__(self, url: URL) -> None:
        # Whether processes on other machines may be using it too.
        self.is_shared = url.get_backend_name() != "sqlite"
        if self.is_shared:
            # A machine that vanishes in mid-transaction must not keep its locks.
            self._writer = _postgresql_engine(
                url, 1, "READ COMMITTED", idle_in_transaction_session_timeout="20s"
            )
            self._reader = _postgresql_engine(url, _READERS, "REPEATABLE READ")
        else:
            self._writer = _sqlite_engine(url, 1, "BEGIN IMMEDIATE", _SQLITE_WRITER)
            self._reader = _sqlite_engine(url, _READERS, "BEGIN", ())

    def unlock(self, vault: Vault) -> None:
        VAULTS[self._writer.dialect] = VAULTS[self._reader.dialect] = vault

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        with _explaining_faults():
            async with self._reader.connect() as conn:
                yield conn

    @asynccontextmanager
    async def write(self, scopes: Iterable[object] | None = None) -> AsyncIterator[AsyncConnection]:
        """One transaction, with no other writer beside it. Never nest it, nor call a platform.

        `scopes` names all the communities whose rows it touches. PostgreSQL then lets other
        processes write to other communities meanwhile.
        """
        with _explaining_faults():
            async with self._writer.begin() as conn:
                if self.is_shared:
                    await _lock(conn, scopes)
                yield conn

    async def rewrite(self, into: Path | None = None) -> None:
        """Rebuild SQLite's file: secure_delete misses the copies left when rows change page.

        With `into`, it builds that file instead, and holds up no other process.
        """
        if not self.is_shared:
            async with self._outside_a_transaction() as driver:
                statement = ("VACUUM INTO ?", [str(into.absolute())]) if into else ("VACUUM",)
                await driver.execute_fetchall(*statement)

    async def wipe_deleted(self) -> bool:
        """Leave no copy of deleted rows in SQLite's log. False if a long read prevented it."""
        if self.is_shared:
            return True
        for _ in range(5):
            async with self._outside_a_transaction() as driver:
                # Waiting for a reader here would hold up every writer.
                await driver.execute_fetchall("PRAGMA busy_timeout = 200")
                try:
                    [(blocked, *_)] = await driver.execute_fetchall(
                        "PRAGMA wal_checkpoint(TRUNCATE)"
                    )
                finally:
                    await driver.execute_fetchall(
                        f"PRAGMA busy_timeout = {LOCK_WAIT_SECONDS * 1000}"
                    )
            if not blocked:
                return True
            await asyncio.sleep(0.2)
        return False

    @asynccontextmanager
    async def _outside_a_transaction(self) -> AsyncIterator[Any]:
        with _explaining_faults():
            async with self._writer.connect() as conn:
                yield (await conn.get_raw_connection()).driver_connection

    async def close(self) -> None:
        await self._reader.dispose()
        await self._writer.dispose()


async def _lock(conn: AsyncConnection, scopes: Iterable[object] | None) -> None:
    keys = sorted({zlib.crc32(str(scope).encode()) for scope in scopes or ()})
    if scopes is None or len(keys) > _MOST_LOCKS:
        await conn.execute(_LOCK_ALL)
    else:
        await conn.execute(_LOCK_SOME, {"keys": keys})


@contextmanager
def _explaining_faults() -> Iterator[None]:
    try:
        yield
    except (exc.DataError, exc.IntegrityError, exc.ProgrammingError):
        raise
    # asyncpg raises OSError when it cannot connect, and the pool a TimeoutError of its own.
    except (exc.DBAPIError, exc.TimeoutError, sqlite3.DatabaseError, OSError) as error:
        raise Unavailable(
            f"The database cannot be used: {cause_of(error)}. Its operator should check the free "
            "disk space, its server, and whether another program has it locked."
        ) from error


def cause_of(error: BaseException | None) -> str:
    """The driver's own words, without the statement."""
    cause = error.orig if isinstance(error, exc.DBAPIError) else error
    return " ".join(str(cause).split()).rstrip(".") or "it did not answer in time"


def _postgresql_engine(url: URL, connections: int, isolation: str, **settings: str) -> AsyncEngine:
    # Hosting companies write libpq's name for asyncpg's option.
    query = {"ssl" if name == "sslmode" else name: value for name, value in url.query.items()}
    settings |= {"application_name": "hatescreen", "lock_timeout": f"{LOCK_WAIT_SECONDS}s"}
    return create_async_engine(
        url.set(drivername="postgresql+asyncpg", query=query),
        connect_args={"timeout": 10, "command_timeout": 120, "server_settings": settings},
        isolation_level=isolation,
        pool_pre_ping=True,
        pool_size=connections,
        **_POOL,
    )


def _sqlite_engine(url: URL, connections: int, begin: str, pragmas: Sequence[str]) -> AsyncEngine:
    engine = create_async_engine(
        url.set(drivername="sqlite+aiosqlite"),
        connect_args={"timeout": LOCK_WAIT_SECONDS},
        pool_size=connections,
        **_POOL,
    )

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _record: Any) -> None:
        driver = connection.driver_connection
        driver.cursor = partial(OneTripCursor, driver)
        # The driver's own transactions leave out SELECT and DDL.
        connection.isolation_level = None
        cursor = connection.cursor()
        for pragma in pragmas:
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    @event.listens_for(engine.sync_engine, "begin")
    def start(connection: Connection) -> None:
        connection.exec_driver_sql(begin)

    return engine
