"""A cursor for aiosqlite that runs a statement in one trip to the connection's thread.

Its own makes four: to open, execute, fetch and close. Each waits twice for a core and for the GIL,
and on a busy machine those waits were most of the time from a message to its deletion.
"""

import sqlite3
from collections.abc import Awaitable, Callable
from typing import Any, Self

import aiosqlite

_ROWS_AT_ONCE = 2000


class OneTripCursor:
    """As much of `aiosqlite.Cursor` as SQLAlchemy uses."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self.description: Any = None
        self.rowcount = -1
        self.lastrowid: int | None = None
        self.arraysize = 1
        self._connection = connection
        self._on_thread: Callable[..., Awaitable[Any]] = connection._execute
        self._rows: list[Any] = []
        self._cursor: sqlite3.Cursor | None = None
        # False until the last row has been fetched, and so after a cancelled trip too.
        self._is_finished = True

    async def __aenter__(self) -> Self:
        return self

    async def execute(self, sql: str, parameters: Any = ()) -> None:
        await self._start(sqlite3.Cursor.execute, sql, parameters)

    async def executemany(self, sql: str, parameters: Any) -> None:
        await self._start(sqlite3.Cursor.executemany, sql, parameters)

    async def fetchall(self) -> list[Any]:
        while not self._is_finished:
            await self._trip(self._fetch)
        rows, self._rows = self._rows, []
        return rows

    async def fetchmany(self, size: int | None = None) -> list[Any]:
        size = size or self.arraysize
        while len(self._rows) < size and not self._is_finished:
            await self._trip(self._fetch)
        rows, self._rows = self._rows[:size], self._rows[size:]
        return rows

    async def fetchone(self) -> Any:
        return next(iter(await self.fetchmany(1)), None)

    async def close(self) -> None:
        if not self._is_finished:
            await self._trip(lambda: None)

    async def _start(self, method: Callable[..., object], sql: str, parameters: Any) -> None:
        def run() -> bool:
            self._cursor = self._connection._conn.cursor()
            method(self._cursor, sql, parameters)
            self.description, self.lastrowid = self._cursor.description, self._cursor.lastrowid
            return self._fetch()

        await self.close()
        self._rows, self._is_finished = [], False
        await self._trip(run)

    async def _trip(self, work: Callable[[], object]) -> None:
        """Unless `work` says that more rows are to come, the statement ends with it."""

        def run() -> bool:
            has_more = False
            try:
                has_more = bool(work())
            finally:
                if self._cursor and not has_more:
                    self._cursor.close()
                    self._cursor = None
            return has_more

        self._is_finished = not await self._on_thread(run)

    def _fetch(self) -> bool:
        assert self._cursor
        rows = self._cursor.fetchmany(_ROWS_AT_ONCE)
        self._rows += rows
        self.rowcount = self._cursor.rowcount
        return len(rows) == _ROWS_AT_ONCE
