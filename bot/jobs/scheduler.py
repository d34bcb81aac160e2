"""Scheduled jobs. APScheduler is only the clock: last runs and leases are in the database."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC
from functools import partial

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.base import BaseTrigger
from apscheduler.triggers.combining import OrTrigger
from apscheduler.triggers.interval import IntervalTrigger

from bot import clock
from bot.errors import UserError
from bot.store import jobs as job_rows
from bot.store.engine import Database, Unavailable
from bot.store.leases import run_alone

log = logging.getLogger(__name__)

# Ticks between a job's own find a run that a fault or a dead process has left undone.
_RETRY_SECONDS = 10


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
            ticked = asyncio.Event()
            ticked.set()
            trigger = OrTrigger([job.trigger, every(seconds=_RETRY_SECONDS)])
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
        with suppress(Unavailable):  # The worker reports a database that is down.
            await _run_if_due(db, job)


async def _run_if_due(db: Database, job: Job) -> None:
    if await _is_due(db, job):
        await run_alone(db, f"the {job.name} job", partial(_run, db, job))


async def _is_due(db: Database, job: Job) -> bool:
    async with db.read() as conn:
        last_run = await job_rows.last_run(conn, job.name)
    if last_run is None:  # A new job's schedule starts now.
        async with db.write(()) as conn:
            await job_rows.note_run(conn, job.name, clock.now())
        return False
    due = job.trigger.get_next_fire_time(last_run, clock.now())
    return due is not None and due <= clock.now()


async def _run(db: Database, job: Job) -> None:
    if not await _is_due(db, job):  # Another process has just finished it.
        return
    started = clock.now()
    try:
        await job.run()
    except Exception as error:
        trace = None if isinstance(error, UserError) else error
        log.error("The %s job failed until its next time: %s", job.name, error, exc_info=trace)
    async with db.write(()) as conn:
        await job_rows.note_run(conn, job.name, started)
