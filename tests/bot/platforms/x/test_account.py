import asyncio

import pytest

from bot.domain.case import Ruling
from bot.errors import UserError
from tests.support import DOUBTFUL, HATEFUL, RUDE, eventually


async def test_watch_mode_is_the_default_and_touches_nothing(bot, x):
    await bot.stream(secrets=x.secrets, mute=True, mute_minutes=[10])
    case = await bot.case_on(x.reply(HATEFUL))
    assert await bot.deeds(case) == ["Would hide the reply (watch mode)."]
    assert not x.hidden and not x.muted


async def test_without_user_keys_a_reply_is_only_flagged(bot, x, caplog):
    await bot.stream(mode="enforce")
    assert not (await bot.case_on(x.reply(HATEFUL))).actionable
    assert "posts can only be flagged" in caplog.text


async def test_a_hateful_reply_is_hidden_and_an_overturn_unhides_it(bot, x):
    await bot.protect()
    warned = await bot.case_on(x.reply(RUDE))
    reply = x.reply(HATEFUL)
    case = await bot.case_on(reply)
    assert (x.hidden, x.muted, x.own_replies) == ({reply.id}, set(), [])
    await bot.rule(case, Ruling.NOT_HATE)
    assert not x.hidden
    assert await bot.deeds(case) == ["Hid the reply.", "Unhid the reply."]
    assert await bot.deeds(warned) == ["Sent for review only."]
    assert not x.refused


async def test_an_edit_that_keeps_the_text_is_hidden_too(bot, x):
    await bot.protect()
    reply = x.reply(HATEFUL)
    await bot.case_on(reply)
    edited = x.edit(reply, HATEFUL)
    await eventually(lambda: edited.id in x.hidden)
    assert len(await bot.cases()) == 1


async def test_a_mention_that_is_no_reply_is_only_flagged(bot, x):
    await bot.protect()
    case = await bot.case_on(x.post(HATEFUL, mentions=[x.account_id]))
    assert (case.channel_id, case.actionable, x.calls("hide")) == ("mentions", False, [])


async def test_a_hide_that_x_refuses_is_told_as_it_was(bot, x):
    await bot.protect()
    ours = x.post("I agree", author=x.account_id, parent=x.post("a stranger's thread", "3000"))
    case = await bot.case_on(x.post(HATEFUL, parent=ours))
    [deed] = await bot.deeds(case)
    assert deed.startswith("Could not hide the reply") and "that you started" in deed
    assert not case.removed and not bot.task.done()


async def test_hides_wait_out_the_rate_limit_across_a_restart(bot, x, skip_ahead):
    await bot.protect()
    replies = [x.reply(HATEFUL, author=str(3000 + n)) for n in range(53)]
    await bot.judged(53)
    assert len(x.hidden) == len(x.calls("hide")) == 50
    assert "Waiting to hide the reply" in (await bot.deeds((await bot.cases())[-1]))[0]
    await bot.stop()
    skip_ahead(minutes=16)
    await bot.protect()
    await eventually(lambda: x.hidden == {reply.id for reply in replies})
    assert not x.refused


@pytest.mark.parametrize("status", [401, 402, 429, 503])
async def test_an_unhide_outlasts_a_fault(bot, x, skip_ahead, status):
    await bot.protect()
    case = await bot.case_on(x.reply(HATEFUL))
    x.fail("hide", status)
    await bot.rule(case, Ruling.NOT_HATE)
    skip_ahead(minutes=6)
    await eventually(lambda: not x.hidden)


async def test_a_repeat_offender_is_muted_until_the_last_mute_ends(bot, x, skip_ahead):
    await bot.protect(mute=True, mute_minutes=[0, 60, 600])
    muted = []
    for _ in range(3):
        case = await bot.case_on(x.reply(HATEFUL))
        muted.append(bool(x.muted))
        skip_ahead(minutes=5)
    assert muted == [False, True, True]
    assert await bot.deeds(case) == ["Hid the reply.", "Muted the author."]

    await bot.stop()
    skip_ahead(hours=2)
    await bot.protect()
    await bot.case_on(x.reply(DOUBTFUL, author="3000"))
    assert x.muted == {"2000"}
    await bot.moderation.privacy.erase_member("x", "2000", None, at_once=True)
    skip_ahead(hours=9)
    await eventually(lambda: not x.muted)
    assert len(x.calls("unmute")) == x.billed["users"] == 1


@pytest.mark.parametrize("hours", [0, 30])
async def test_an_overturn_unmutes_even_after_the_case_has_expired(bot, x, skip_ahead, hours):
    await bot.protect(mute=True, mute_minutes=[10080])
    case = await bot.case_on(x.reply(HATEFUL))
    assert x.muted
    skip_ahead(hours=hours)
    await bot.moderation.upkeep()
    await bot.rule(case, Ruling.PASS)
    await eventually(lambda: not x.muted and not x.hidden)


async def test_the_owners_own_mute_is_never_undone(bot, x):
    x.muted.add("2000")
    await bot.protect(mute=True, mute_minutes=[10])
    case = await bot.case_on(x.reply(HATEFUL))
    await bot.rule(case, Ruling.NOT_HATE)
    assert x.muted == {"2000"}
    assert "muted them already" in (await bot.deeds(case))[1]


async def test_warnings_go_only_to_those_who_replied_and_have_not_opted_out(bot, x):
    await bot.protect(warn=True, keywords=["people"])
    await x.connected()
    await bot.case_on(x.post(RUDE, author="4000"))
    await bot.case_on(x.reply(HATEFUL, author="5000"))
    first, other = x.reply(RUDE), x.reply(RUDE, author="3000")
    assert await bot.deeds(await bot.case_on(first)) == ["Warned the author in a reply."]
    overturned = await bot.case_on(other)
    assert [warning.parent for warning in x.own_replies] == [first, other]

    x.post("@operator Stop.", parent=x.own_replies[0])
    await bot.judged(5)
    [deed] = await bot.deeds(await bot.case_on(x.reply(RUDE)))
    assert "asked for no automated replies" in deed
    await bot.rule(overturned, Ruling.NOT_HATE)
    assert [warning.parent for warning in x.own_replies] == [first]
    assert not x.refused


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X_API_SECRET": None}, "Set X_API_SECRET"),
        ({"X_ACCESS_TOKEN": "an-oauth2-token"}, "OAuth 1.0a"),
        ({"X_BEARER_TOKEN": "two\nlines"}, "X_BEARER_TOKEN holds"),
        ({"X_ACCESS_SECRET": "wrong"}, "HTTP 401.*X_ACCESS_SECRET"),
    ],
)
async def test_bad_keys_get_a_clear_message(bot, x, change, message):
    secrets = {name: value for name, value in (x.secrets | change).items() if value}
    await bot.start(secrets, mentions_budget_usd=1)
    with pytest.raises(UserError, match=message):
        await asyncio.wait_for(bot.task, 30)
