"""Scheduled jobs. APScheduler is only the clock: last runs and leases are in the database."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, timedelta

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.base import BaseTrigger
from apscheduler.triggers.combining import OrTrigger
from apscheduler.triggers.interval import IntervalTrigger

from bot import clock
from bot.store import jobs as job_rows
from bot.store.engine import Database

log = logging.getLogger(__name__)

_LEASE = timedelta(seconds=30)


@dataclass(frozen=True, slots=True)
class Job:
    name: str
    trigger: BaseTrigger
    run: Callable[[], Awaitable[None]]


def every(**period: float) -> BaseTrigger:
    return IntervalTrigger(timezone=UTC, **period)


async def run_jobs(db: Database, jobs: Sequence[Job]) -> None:
    """Until cancelled. A run that was missed or cut short happens once; two never overlap."""
    scheduler = AsyncIOScheduler(timezone=UTC)
    async with asyncio.TaskGroup() as group:
        for job in jobs:
            async with db.write() as conn:
                await job_rows.register(conn, job.name)
            ticked = asyncio.Event()
            ticked.set()
            # The extra ticks find a job whose holder has died.
            trigger = OrTrigger([job.trigger, every(seconds=_LEASE.total_seconds() / 2)])
            scheduler.add_job(_tick, trigger, [ticked], misfire_grace_time=None, coalesce=True)
            group.create_task(_serve(db, job, ticked))
        scheduler.start()
        try:
            await asyncio.Future()
        finally:
            scheduler.shutdown(wait=False)


async def _tick(ticked: asyncio.Event) -> None:
    ticked.set()


async def _serve(db: Database, job: Job, ticked: asyncio.Event) -> None:
    while True:
        await ticked.wait()
        ticked.clear()
        try:
            await _run_if_due(db, job)
        except Exception:
            log.exception("The %s job could not use the database.", job.name)


async def _run_if_due(db: Database, job: Job) -> None:
    async with db.read() as conn:
        last_run = await job_rows.last_run(conn, job.name)
    started = clock.now()
    due = job.trigger.get_next_fire_time(last_run, started)
    if due is None or due > started:
        return
    async with db.write() as conn:
        if not await job_rows.claim(conn, job.name, last_run, _LEASE):
            return
    holding = asyncio.create_task(_hold_lease(db, job.name))
    try:
        await job.run()
    except asyncio.CancelledError:
        started = last_run
        raise
    except Exception:
        log.exception("The %s job failed; it runs again at its next time.", job.name)
    finally:
        holding.cancel()
        async with db.write() as conn:
            await job_rows.release(conn, job.name, started)


async def _hold_lease(db: Database, name: str) -> None:
    while True:
        await asyncio.sleep(_LEASE.total_seconds() / 3)
        async with db.write() as conn:
            await job_rows.extend(conn, name, _LEASE)
