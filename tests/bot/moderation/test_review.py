import asyncio

import pytest

from bot.domain.case import Label, Ruling, Status
from bot.domain.step import Notice
from bot.errors import UserError
from bot.moderation.platform import TryLater
from bot.moderation.review import MAX_APPEAL_CHARS, Outdated
from tests.bot.harness import ALICE, BOB, MODERATOR, message
from tests.support import DOUBTFUL, HATEFUL, RUDE


async def rule_during(core, call, text, ruling):
    """Post `text`, and rule on it while the platform's `call` is in flight."""
    gate = core.platform.hold(call)
    core.submit(message(text))
    await gate.reached.wait()
    await core.rule(await core.newest(), ruling)
    gate.opened.set()
    await core.settle()
    return await core.newest()


async def test_two_rulings_at_once_have_one_outcome(core):
    case = await core.post(DOUBTFUL)
    rule = core.moderation.reviews.rule
    results = await asyncio.gather(
        rule(case.id, case.revision, Ruling.DELETE, MODERATOR),
        rule(case.id, case.revision, Ruling.NOT_HATE, BOB),
        return_exceptions=True,
    )
    await core.settle()
    [winner] = [result for result in results if not isinstance(result, Outdated)]
    assert len(core.platform.deleted) == await core.strikes() == (winner.status is Status.UPHELD)


async def test_a_ruling_on_a_view_from_before_an_edit_is_refused(core):
    seen = await core.post(DOUBTFUL, id="5")
    await core.post(RUDE, id="5", is_edit=True)
    with pytest.raises(Outdated):
        await core.moderation.reviews.rule(seen.id, seen.revision, Ruling.NOT_HATE, MODERATOR)


@pytest.mark.parametrize(
    ("ruling", "label", "strikes"),
    [
        (Ruling.HATE, Label.HATE, 1),
        (Ruling.NOT_HATE, Label.NOT_HATE, 0),
        (Ruling.PASS, None, 0),
        (Ruling.DELETE, None, 1),
        (Ruling.TIMEOUT, None, 1),
    ],
)
async def test_only_two_rulings_are_labels(core, ruling, label, strikes):
    case = await core.rule(await core.post(DOUBTFUL), ruling)
    await core.settle()
    assert (case.label, await core.strikes()) == (label, strikes)
    assert len(core.platform.deleted) == (ruling is Ruling.DELETE)
    assert len(core.platform.made["timeout"]) == (ruling is Ruling.TIMEOUT)


async def test_overturning_cancels_a_deletion_that_is_waiting(core):
    core.platform.failures["delete"] = [TryLater("rate limit", seconds=60)]
    await core.rule(await core.post(HATEFUL), Ruling.NOT_HATE)
    await core.settle(minutes=2)
    assert set(core.platform.order) == {"card"}


async def test_overturning_mid_deletion_leaves_no_strike_and_offers_a_repost(core):
    case = await rule_during(core, "delete", HATEFUL, Ruling.NOT_HATE)
    assert case.can_restore
    assert await core.strikes() == 0
    assert Notice.REMOVED not in core.platform.made["notice"]


@pytest.mark.parametrize(("call", "text"), [("delete", HATEFUL), ("notice", RUDE)])
async def test_an_author_hears_of_an_overturn_that_came_just_too_late(core, call, text):
    await rule_during(core, call, text, Ruling.NOT_HATE)
    assert core.platform.made["notice"].count(Notice.OVERTURNED) == 1


async def test_overturning_mid_deletion_restores_afterwards_where_that_is_automatic(core):
    await core.configure(restore_on_overturn=True)
    await rule_during(core, "delete", HATEFUL, Ruling.PASS)
    assert [c for c in core.platform.order if c in ("delete", "restore")] == ["delete", "restore"]


async def test_overturning_mid_timeout_lifts_that_timeout_afterwards(core):
    await core.configure(timeouts=True, ladder=(10,))
    await rule_during(core, "timeout", HATEFUL, Ruling.NOT_HATE)
    assert [c for c in core.platform.order if c in ("timeout", "lift")] == ["timeout", "lift"]
    assert core.platform.made["lift"] == core.platform.made["timeout"]
    assert core.platform.made["notice"].count(Notice.OVERTURNED) == 1


async def test_a_moderators_deletion_mid_deletion_doubles_nothing(core):
    await rule_during(core, "delete", HATEFUL, Ruling.DELETE)
    assert len(core.platform.deleted) == await core.strikes() == 1
    assert core.platform.made["notice"] == [Notice.REMOVED]


async def test_a_repost_is_made_once_and_goes_with_a_change_of_mind(core):
    case = await core.rule(await core.post(HATEFUL), Ruling.NOT_HATE)
    await asyncio.gather(*(core.moderation.reviews.restore(case.id) for _ in range(2)))
    await core.settle()
    await core.rule(case, Ruling.HATE)
    await core.settle()
    assert core.platform.made["restore"] == [case.message_id]
    assert core.platform.made["retract"] == ["restore"]


@pytest.mark.parametrize("meanwhile", ["upheld", "erased"])
async def test_a_repost_in_flight_is_taken_down_if_no_longer_wanted(core, meanwhile):
    case = await core.rule(await core.post(HATEFUL), Ruling.NOT_HATE)
    gate = core.platform.hold("restore")
    await core.moderation.reviews.restore(case.id)
    await gate.reached.wait()
    if meanwhile == "upheld":
        await core.rule(case, Ruling.HATE)
    else:
        await core.moderation.privacy.erase_member("discord", ALICE.id, None)
    gate.opened.set()
    await core.settle()
    assert core.platform.made["retract"] == ["restore"]


async def test_only_the_author_appeals_and_only_once(core):
    case = await core.post(HATEFUL)
    appeal = core.moderation.reviews.appeal
    with pytest.raises(UserError, match="author"):
        await appeal(case.id, BOB, "")
    with pytest.raises(UserError, match="within"):
        await appeal(case.id, ALICE, "x" * (MAX_APPEAL_CHARS + 1))
    await appeal(case.id, ALICE, "a quotation")
    await core.rule(case, Ruling.HATE)
    await core.settle()
    with pytest.raises(UserError, match="already appealed"):
        await appeal(case.id, ALICE, "again")
    assert core.platform.made["notice"] == [Notice.REMOVED, Notice.APPEAL_DECLINED]
    assert await core.strikes() == 1


async def test_reports_share_a_case_and_cost_the_author_nothing(core):
    post = message("a quiet remark")
    for reporter in (BOB, BOB, MODERATOR):
        await core.moderation.reviews.report(post, reporter)
    await core.settle()
    [case] = await core.cases()
    assert [e.actor for e in (await core.moderation.files.open(case)).events] == [BOB, MODERATOR]
    assert (set(core.platform.order), await core.strikes()) == ({"card"}, 0)


async def test_a_report_that_beats_the_queue_does_not_shield_the_message(core):
    post = message(HATEFUL)
    await core.moderation.reviews.report(post, BOB)
    core.submit(post)
    await core.settle()
    assert core.platform.deleted == [post.id]
