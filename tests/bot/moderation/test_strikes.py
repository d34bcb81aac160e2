from datetime import timedelta

from bot import clock
from bot.domain.case import Ruling
from bot.domain.message import Person
from tests.bot.harness import ALICE, BOB, ELSEWHERE
from tests.support import HATEFUL, RUDE


async def test_a_warning_is_no_strike_and_timeouts_start_off(core):
    await core.configure(ladder=(10,))
    await core.post(RUDE)
    assert await core.strikes() == 0
    await core.post(HATEFUL)
    assert (await core.strikes(), core.platform.made["timeout"]) == (1, [])


async def test_strikes_climb_the_ladder_and_its_last_rung_repeats(core, skip):
    await core.configure(timeouts=True, ladder=(0, 10, 60))
    expected = []
    for minutes in (0, 10, 60, 60):
        skip(hours=2)
        await core.post(HATEFUL)
        expected.append((ALICE.id, clock.now() + timedelta(minutes=minutes)))
    assert core.platform.made["timeout"] == expected[1:]


async def test_an_outburst_and_its_confirmations_are_one_strike(core, skip):
    for _ in range(3):
        await core.rule(await core.post(HATEFUL), Ruling.HATE)
        skip(seconds=20)
    assert await core.strikes() == 1


async def test_a_strike_is_one_members_in_one_community_until_it_expires(core, skip):
    await core.configure(strike_days=2)
    await core.post(HATEFUL)
    assert await core.strikes(BOB) == await core.strikes(ALICE, ELSEWHERE) == 0
    skip(days=2, seconds=-1)
    assert await core.strikes() == 1
    skip(seconds=1)
    assert await core.strikes() == 0


async def test_overturning_clears_only_that_cases_strike(core, skip):
    first = await core.post(HATEFUL)
    skip(hours=1)
    await core.post(HATEFUL)
    await core.rule(first, Ruling.PASS)
    assert await core.strikes() == 1


async def test_a_webhook_loses_its_message_but_is_never_struck(core):
    await core.configure(timeouts=True, ladder=(10,), dms=True)
    webhook = Person("5", "hook", is_member=False)
    case = await core.post(HATEFUL, webhook)
    assert core.platform.deleted == [case.message_id]
    assert await core.strikes(webhook) == 0
    assert not {"timeout", "dm"} & set(core.platform.order)


async def test_a_message_read_late_adds_nothing_to_a_strike_made_since_it_was_sent(core, skip):
    await core.post(HATEFUL)
    outburst = clock.now() + timedelta(seconds=5)
    skip(hours=1)
    await core.post(HATEFUL, sent_at=outburst)
    assert await core.strikes() == 1
    heedless = outburst + timedelta(minutes=5)
    for _ in range(2):  # One slow catch-up.
        await core.post(HATEFUL, sent_at=heedless)
        skip(minutes=2)
    assert (await core.strikes(), len(core.platform.deleted)) == (2, 4)
