import asyncio

import pytest

from bot import clock
from bot.jobs.scheduler import Job, _run_if_due, every
from bot.store import jobs
from bot.store.opening import open_database
from tests.bot.harness import SECRETS


@pytest.fixture
async def db(scratch_config, skip):
    async with open_database(scratch_config, SECRETS) as db:
        async with db.write() as conn:
            await jobs.note_run(conn, "job", clock.now())
        yield db


@pytest.mark.parametrize("fails", [False, True])
async def test_many_missed_runs_happen_once(db, skip, fails):
    runs = []

    async def run():
        runs.append(1)
        if fails:
            raise RuntimeError

    for hours, expected in [(0.5, 0), (100, 1), (0.5, 1), (0.5, 2)]:
        skip(hours=hours)
        await _run_if_due(db, Job("job", every(hours=1), run))
        assert len(runs) == expected


async def test_runs_never_overlap_and_one_cut_short_is_made_again(db, skip):
    started, runs = asyncio.Event(), []

    async def run():
        runs.append(1)
        if not started.is_set():
            started.set()
            await asyncio.Future()

    job = Job("job", every(hours=1), run)
    skip(hours=1)
    first = asyncio.create_task(_run_if_due(db, job))
    await started.wait()
    await _run_if_due(db, job)
    assert len(runs) == 1
    first.cancel()
    await asyncio.gather(first, return_exceptions=True)
    await _run_if_due(db, job)
    assert len(runs) == 2
