"""Work that only one process may do at a time, and that another takes over if it dies."""

import asyncio
import logging
import secrets
from collections.abc import Callable, Coroutine
from contextlib import suppress
from datetime import timedelta
from typing import Any

from sqlalchemy import delete

from bot import clock
from bot.store.engine import Database, Unavailable, upsert
from bot.store.schema.processes import leases

log = logging.getLogger(__name__)

LEASE = timedelta(seconds=20)
RENEW_SECONDS = 4.0


async def run_alone(db: Database, name: str, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
    """Do nothing if another process holds `name`. The work is cancelled if the lease is lost."""
    holder = secrets.token_hex(8)
    if not await _take(db, name, holder):
        return
    working = asyncio.create_task(work())
    try:
        while not (await asyncio.wait([working], timeout=RENEW_SECONDS))[0]:
            if not await _renew(db, name, holder):
                log.warning("The lease on %s was lost, so it stops in this process.", name)
                return
        working.result()
    finally:
        working.cancel()
        await asyncio.gather(working, return_exceptions=True)
        with suppress(Unavailable):  # Then it runs out by itself.
            async with db.write(()) as conn:
                await conn.execute(delete(leases).filter_by(name=name, holder=holder))


async def _take(db: Database, name: str, holder: str) -> bool:
    async with db.write(()) as conn:
        now = clock.now()
        values = {"holder": holder, "until": now + LEASE}
        is_free = (leases.c.holder == holder) | (leases.c.until < now)
        row = upsert(conn, leases).values(name=name, **values)
        taken = row.on_conflict_do_update(index_elements=["name"], set_=values, where=is_free)
        return await conn.scalar(taken.returning(leases.c.name)) is not None


async def _renew(db: Database, name: str, holder: str) -> bool:
    # A server that is out of this machine's reach may be within another's.
    patience = LEASE.total_seconds() - 2 * RENEW_SECONDS if db.is_shared else None
    try:
        async with asyncio.timeout(patience):
            while True:
                with suppress(Unavailable):
                    return await _take(db, name, holder)
                await asyncio.sleep(RENEW_SECONDS / 4)
    except TimeoutError:
        return False
