import asyncio

import pytest

from bot import clock
from bot.domain.case import Ruling
from bot.domain.message import Place
from bot.domain.step import Announcement, Notice, StepKind, StepState
from bot.moderation import steps, worker
from bot.moderation.account import deeds
from bot.moderation.case_files import CaseFiles
from bot.moderation.performer import Performer
from bot.moderation.platform import Refused, TryLater
from bot.store import actions
from tests.bot.harness import BOB, ELSEWHERE, HOME, message
from tests.support import DOUBTFUL, HATEFUL, RUDE, eventually


async def test_a_case_is_committed_before_its_message_is_deleted(core):
    gate = core.platform.hold("delete")
    core.submit(message(HATEFUL))
    await gate.reached.wait()
    case = await core.newest()
    assert (case.evidence.text, case.removed) == (HATEFUL, False)
    gate.opened.set()
    await core.settle()
    await core.settle(minutes=3)
    assert sorted(core.platform.order) == ["card", "delete", "notice", "retract"]


async def test_watch_mode_posts_only_the_card(core):
    await core.configure(mode="watch", timeouts=True, ladder=(5,), dms=True)
    case = await core.post(HATEFUL)
    await core.post(RUDE, BOB)
    assert set(core.platform.order) == {"card"}
    assert deeds(await core.moderation.files.open(case)) == [
        "Would delete the message (watch mode)."
    ]
    assert await core.strikes() == 0


@pytest.mark.parametrize(
    ("before", "after"), [("enforce", {"paused": True}), ("watch", {"mode": "enforce"})]
)
async def test_a_waiting_deletion_needs_enforcing_both_then_and_now(core, before, after):
    await core.configure(mode=before)
    core.moderation.worker.platforms.clear()
    case = await core.post(HATEFUL)
    await core.configure(**after)
    core.moderation.worker.platforms["discord"] = core.platform
    await core.settle()
    assert (await core.step(case, StepKind.DELETE)).state is StepState.SIMULATED
    assert not core.platform.deleted


async def test_a_fault_is_retried_after_its_delay_and_done_once(core):
    core.platform.failures["delete"] = [ConnectionError()]
    case = await core.post(HATEFUL)
    assert (core.platform.tries["delete"], await core.strikes()) == (1, 0)
    await core.settle(seconds=1)
    assert core.platform.deleted == [case.message_id]
    assert core.platform.made["notice"] == [Notice.REMOVED]
    assert await core.strikes() == 1


async def test_retries_end_and_the_error_itself_is_not_stored(core):
    core.platform.failures["delete"] = [RuntimeError(HATEFUL)] * 20
    case = await core.post(HATEFUL)
    for _ in range(len(worker.RETRY_DELAYS) + 1):
        await core.settle(minutes=10)
    step = await core.step(case, StepKind.DELETE)
    assert core.platform.tries["delete"] == len(worker.RETRY_DELAYS) + 1
    assert (step.state, step.author) == (StepState.FAILED, None)
    assert HATEFUL not in step.problem


async def test_a_refusal_is_final_and_earns_no_strike(core):
    core.platform.failures["delete"] = [Refused("no permission")]
    case = await core.post(HATEFUL)
    await core.settle(hours=1)
    assert core.platform.tries["delete"] == 1
    assert deeds(await core.moderation.files.open(case)) == [
        "Could not delete the message: no permission."
    ]
    assert (await core.strikes(), core.platform.made["notice"]) == (0, [])


async def test_being_told_to_wait_costs_no_attempt(core):
    waits = len(worker.RETRY_DELAYS) + 1
    core.platform.failures["delete"] = [TryLater("rate limit", seconds=60)] * waits
    case = await core.post(HATEFUL)
    await core.settle(seconds=59)
    assert core.platform.tries["delete"] == 1
    for _ in range(waits):
        await core.settle(seconds=60)
    assert core.platform.deleted == [case.message_id]


async def test_a_dead_process_keeps_its_step_only_until_the_lease_ends(core, skip):
    core.moderation.worker.platforms.clear()
    case = await core.post(HATEFUL)
    step = await core.step(case, StepKind.DELETE)
    async with core.db.write() as conn:
        assert await actions.claim(conn, [step.id], worker.LEASE)
        assert not await actions.claim(conn, [step.id], worker.LEASE)
    core.moderation.worker.platforms["discord"] = core.platform
    skip(seconds=worker.LEASE.seconds - 1)
    await eventually(lambda: core.platform.made["card"])
    assert not core.platform.deleted
    await core.settle(seconds=2)
    assert core.platform.deleted == [case.message_id]


async def test_a_slow_call_keeps_its_lease(core, skip):
    gate = core.platform.hold("delete")
    core.submit(message(HATEFUL))
    await gate.reached.wait()
    for _ in range(3):
        skip(seconds=worker.LEASE.seconds * 0.75)
        await eventually(lambda: core.moderation.worker._renewed_at == clock.now())
    async with core.db.read() as conn:
        due = await actions.due(conn, actions.Reach(["discord"]), (), 10)
    assert StepKind.DELETE not in [row.kind for row in due]


async def test_two_workers_share_the_steps_without_doubling(core):
    await core.configure(raid_flags=500)
    parts = core.moderation
    performer = Performer(core.db, CaseFiles(core.db, parts.judge))
    second = worker.ActionWorker(core.db, parts.communities, performer, asyncio.Event())
    second.platforms["discord"] = core.platform
    running = asyncio.create_task(second.run())
    posts = [message(HATEFUL, place=Place(str(n))) for n in range(8)]
    core.submit(*posts)
    await eventually(lambda: len(core.platform.made["notice"]) >= len(posts))
    await core.settle()
    await eventually(second.is_idle)
    running.cancel()
    await asyncio.gather(running, return_exceptions=True)
    assert sorted(core.platform.deleted) == [post.id for post in posts]
    assert len(core.platform.made["notice"]) == len(posts)


async def test_deletions_are_grouped_by_place_within_the_platforms_limit(core):
    core.platform.delete_limit = 2
    here = [message(HATEFUL) for _ in range(3)]
    in_thread = message(HATEFUL, place=Place("10", thread_id="11"))
    core.submit(here[0], in_thread, *here[1:])
    await core.settle()
    expected = [[here[0].id, here[1].id], [in_thread.id], [here[2].id]]
    assert sorted(core.platform.made["delete"]) == sorted(expected)


async def test_a_stuck_card_holds_up_its_own_lane_and_no_deletion(core):
    gate = core.platform.hold("card")
    core.submit(message(DOUBTFUL))
    await gate.reached.wait()
    core.submit(message(DOUBTFUL), message(HATEFUL))
    await eventually(lambda: core.platform.made["notice"])
    assert core.platform.tries["card"] == 1


async def test_a_long_backlog_in_one_lane_does_not_starve_another(core, monkeypatch):
    monkeypatch.setattr(worker, "_LOOK_AHEAD", 5)
    monkeypatch.setattr(worker, "_POLL_SECONDS", 60)
    await core.configure(ELSEWHERE)
    backlog = [steps.announce(HOME, Announcement(title="busy", text="")) for _ in range(30)]
    async with core.db.write() as conn:
        await actions.queue(conn, *backlog)
    await core.moderation.communities.announce(ELSEWHERE, Announcement(title="quiet", text=""))
    await core.settle()
    assert core.platform.made["announce"].index("quiet") < 10


async def test_a_card_is_drawn_again_if_its_case_changed_mid_call(core):
    gate = core.platform.hold("card")
    core.submit(message(DOUBTFUL))
    await gate.reached.wait()
    ruled = await core.rule(await core.newest(), Ruling.NOT_HATE)
    gate.opened.set()
    await core.settle()
    first, second = core.platform.made["card"]
    assert first.card is None
    assert second.card is not None
    assert second.status is ruled.status


async def test_the_worker_outlives_a_lost_database_connection(core, monkeypatch):
    due = actions.due

    async def refused_once(*arguments):
        monkeypatch.setattr(actions, "due", due)
        raise ConnectionRefusedError  # What asyncpg raises; SQLAlchemy does not wrap it.

    monkeypatch.setattr(actions, "due", refused_once)
    await eventually(lambda: actions.due is due)
    core.submit(message(HATEFUL))
    await eventually(lambda: core.platform.deleted, seconds=10)
