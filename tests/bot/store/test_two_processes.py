"""Two cores on one database, each with connections of its own."""

import asyncio
from datetime import timedelta

import pytest

from bot.app import stop_tasks
from bot.domain.case import Ruling
from bot.domain.settings import Settings
from bot.domain.step import StepKind
from bot.jobs.scheduler import Job, _run_if_due, every
from bot.moderation.platform import Refused
from bot.moderation.review import Outdated
from bot.store import leases
from tests.bot.harness import BOB, ELSEWHERE, HOME, MODERATOR, contents, message, running_core
from tests.support import DOUBTFUL, HATEFUL, eventually


@pytest.fixture
async def other(core, scratch_config, skip):
    async with running_core(scratch_config, skip) as other:
        other.platform = other.moderation.worker.platforms["discord"] = core.platform
        yield other


async def test_of_two_rulings_on_one_case_only_one_counts(core, other):
    case = await core.post(DOUBTFUL)
    rulings = [(core, Ruling.DELETE), (other, Ruling.NOT_HATE)]
    results = await asyncio.gather(
        *(c.moderation.reviews.rule(case.id, 0, ruling, MODERATOR) for c, ruling in rulings),
        return_exceptions=True,
    )
    assert sorted(isinstance(result, Outdated) for result in results) == [False, True]


async def test_two_reports_share_a_case_and_two_rulings_on_one_outburst_a_strike(core, other):
    both = (core.moderation.reviews, other.moderation.reviews)
    for _ in range(3):
        reported = message("hello")
        cases = await asyncio.gather(*(reviews.report(reported, BOB) for reviews in both))
        assert cases[0].id == cases[1].id
    rulings = zip(both, await core.cases(), strict=False)
    await asyncio.gather(*(r.rule(case.id, 0, Ruling.HATE, MODERATOR) for r, case in rulings))
    assert await core.strikes() == 1


async def test_a_flood_through_both_makes_one_raid_one_strike_and_one_case_each(core, other):
    await core.configure(ELSEWHERE, mode="enforce", log_channel="99")
    await other.moderation.communities.load()
    posts = [message(HATEFUL, community=home) for _ in range(12) for home in (HOME, ELSEWHERE)]
    core.submit(*posts)
    other.submit(*reversed(posts))
    await asyncio.gather(core.settle(), other.settle())
    assert sorted(core.platform.deleted) == sorted(post.id for post in posts)
    stored = await contents(core.db)
    assert [len(stored[table]) for table in ("cases", "raids", "strikes")] == [24, 2, 2]


async def test_changes_made_at_once_are_both_kept_and_reach_both(core, other, monkeypatch):
    monkeypatch.setattr("bot.moderation.communities.POLL_SECONDS", 0.01)

    def change(process, **fields):
        communities = process.moderation.communities
        return communities.change(ELSEWHERE, lambda s: s.changed(**fields), MODERATOR, "Changed")

    await asyncio.gather(change(core, dms=True), change(other, strike_days=7))
    both = (core.moderation.communities, other.moderation.communities)
    following = [asyncio.create_task(each.follow()) for each in both]
    wanted = Settings().changed(dms=True, strike_days=7)
    await eventually(lambda: all(each.get(ELSEWHERE).settings == wanted for each in both))
    await stop_tasks(set(following))


async def test_a_server_that_one_has_deleted_is_forgotten_by_the_other(core, other, skip):
    await core.moderation.communities.set_present(HOME, False)
    await other.moderation.communities.load()
    skip(hours=25)
    await core.moderation.communities.delete_departed()
    await core.configure(ELSEWHERE)
    await other.moderation.communities.load()
    assert [each.id for each in other.moderation.communities] == [ELSEWHERE]


async def test_a_job_runs_in_one_of_them(core, other, skip):
    runs = []

    async def run():
        runs.append(1)

    job = Job("job", every(hours=1), run)
    for expected in range(4):
        await asyncio.gather(_run_if_due(core.db, job), _run_if_due(other.db, job))
        assert len(runs) == expected
        skip(hours=1)


async def test_work_moves_when_its_holder_falls_silent_and_then_stops_there(
    core, other, skip, monkeypatch
):
    monkeypatch.setattr(leases, "RENEW_SECONDS", 0.2)
    working = set()

    async def hold(process):
        async def work():
            working.add(process)
            try:
                await asyncio.Future()
            finally:
                working.remove(process)

        await leases.run_alone(process.db, "work", work)

    async def stand_by():
        while True:
            await hold(other)
            skip(seconds=(leases.LEASE + timedelta(seconds=1)).total_seconds())

    first = asyncio.create_task(hold(core))
    await eventually(lambda: working)
    await hold(other)
    assert working == {core}
    second = asyncio.create_task(stand_by())
    await first
    await eventually(lambda: working == {other})
    second.cancel()
    await asyncio.wait([second])
    assert not (await contents(core.db))["leases"]


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
async def test_a_writer_waits_only_for_those_of_its_own_communities(core, other):
    async def write(scopes):
        async with other.db.write(scopes):
            pass

    for scopes in ([ELSEWHERE, HOME], None, range(20_000)):
        async with core.db.write([HOME]):
            await write([ELSEWHERE])
            waiting = asyncio.create_task(write(scopes))
            assert not (await asyncio.wait([waiting], timeout=0.2))[0]
        await waiting


async def test_nul_and_huge_numbers_are_stored_alike(core):
    core.platform.failures["delete"].append(Refused("no\0 and \ud800"))
    case = await core.post(HATEFUL + "\0", id=str(2**64))
    assert (case.evidence.text[-1], case.message_id) == ("\0", str(2**64))
    assert (await core.step(case, StepKind.DELETE)).problem == "no? and ?"
    assert await core.moderation.files.get(10**18) is None
