from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from bot.config.x import XConfig
from bot.store.x import Meter, Spend
from tests.support import HATEFUL, eventually


@given(st.integers(0, 10**8), st.integers(1, 10**5), st.floats(0, 0.2))
def test_the_budget_buys_whole_posts_and_reserves_at_most_a_fifth(budget, price, reserve):
    config = XConfig(daily_budget_usd=budget / 1e6, prices={"post": price / 1e6}, reserve=reserve)
    spend = Spend.of(config, Meter.KEYWORDS)
    assert spend.buys == budget // price
    assert 4 * spend.buys <= 5 * spend.left <= 5 * spend.buys
    assert Spend.of(config, Meter.KEYWORDS, spend.left, spend.left * price).left == 0


async def test_the_budget_stops_the_stream_with_posts_in_flight_until_the_next_day(
    bot, x, caplog, skip_ahead
):
    await bot.stream(daily_budget_usd=0.25)
    assert "the budget buys 50 posts a day, 10 of them kept for posts in flight" in caplog.text
    for n in range(39):
        x.post(f"people {n}")
    await bot.judged(39)
    assert x.stream
    for n in range(8):
        x.post(f"people in flight {n}")
    await eventually(lambda: "is used up" in caplog.text and not x.stream)
    await bot.judged(47)
    assert not bot.task.done()

    await bot.stop()
    caplog.clear()
    await bot.start(keywords=["people"], daily_budget_usd=0.25)
    await eventually(lambda: "is used up" in caplog.text)
    spend = (await bot.spend())["keywords"]
    assert (spend.quantity, spend.usd, x.billed["posts"]) == (47, 0.235, 47)
    assert len(x.calls("stream")) == 1

    x.post("people whom nobody pays to read")
    skip_ahead(days=1)
    await x.connected()
    x.post("tomorrow's people")
    await bot.judged(48)
    assert not x.calls("search")


async def test_repeats_and_broken_lines_are_counted_but_keep_alives_are_not(bot, x):
    await bot.stream()
    x.send(b"")
    x.send({"errors": [{"title": "Something"}]})
    x.send(b'{"data": {"id": "1", "te')
    post = x.post("nice people")
    x.deliver(post)
    await bot.case_on(x.post(HATEFUL))
    await bot.stop()
    await bot.start()
    assert (await bot.spend())["keywords"].quantity == 4


async def test_filling_a_gap_stays_within_the_budget_and_leaves_some_for_the_stream(bot, x, caplog):
    await bot.stream(daily_budget_usd=0.5)
    x.drop()
    for n in range(300):
        x.post(f"people {n}")
    await eventually(lambda: "go unread" in caplog.text)
    assert 60 <= x.billed["posts"] < 80
    await bot.case_on(x.post(HATEFUL))


async def test_a_budget_of_nothing_never_connects(bot, x, caplog):
    await bot.start(keywords=["people"], daily_budget_usd=0)
    await eventually(lambda: "is used up" in caplog.text)
    assert not x.calls("stream")


async def test_user_keys_alone_spend_nothing(bot, x, caplog):
    await bot.start(x.secrets)
    x.reply(HATEFUL)
    await eventually(lambda: x.calls("get_rules") and "Nothing is read" in caplog.text)
    await bot.stop()
    assert [call.route for call in x.requests] == ["get_rules"]


async def test_the_first_poll_pays_for_no_history(bot, x, skip_ahead):
    x.reply(HATEFUL)
    skip_ahead(minutes=1)
    await bot.protect()
    x.reply("hello")
    await bot.judged(1)
    assert +x.billed == {"mentions": 1}


async def test_a_mention_that_cannot_be_read_is_paid_for_once(bot, x):
    await bot.protect()
    x.reply("hello").author = "no ID"
    polls = len(x.calls("mentions"))
    await eventually(lambda: len(x.calls("mentions")) > polls + 2)
    assert x.billed["mentions"] == 1


async def test_an_unmute_that_x_refuses_is_tried_once_a_day(bot, x, skip_ahead):
    await bot.protect(mute=True, mute_minutes=[10])
    await bot.case_on(x.reply(HATEFUL))
    x.fail("unmute", web.json_response({"errors": [{"title": "Forbidden"}]}))
    skip_ahead(minutes=11)
    await eventually(lambda: x.calls("unmute"))
    polls = len(x.calls("mentions"))
    await eventually(lambda: len(x.calls("mentions")) > polls + 3)
    assert len(x.calls("unmute")) == 1
    skip_ahead(days=1)
    await eventually(lambda: not x.muted)


async def test_keyword_traffic_cannot_switch_protection_off(bot, x, caplog):
    await bot.protect(keywords=["cats"], daily_budget_usd=0.02)
    await x.connected()
    for _ in range(4):
        x.post("cats")
    await eventually(lambda: "budget for keywords is used up" in caplog.text)
    reply = x.reply(HATEFUL)
    await eventually(lambda: x.hidden == {reply.id})
    await bot.stop()
    await bot.start()
    spent = {meter: spend.usd for meter, spend in (await bot.spend()).items()}
    assert spent == {"keywords": 0.02, "mentions": 0.001, "actions": 0.005}


async def test_mentions_stop_at_their_own_budget_and_catch_up_the_next_day(
    bot, x, caplog, skip_ahead
):
    await bot.protect(mentions_budget_usd=0.02)
    for n in range(30):
        x.reply(f"hello {n}")
    await eventually(lambda: "budget for mentions is used up" in caplog.text)
    assert x.billed["mentions"] == 20
    late = x.reply(HATEFUL)
    skip_ahead(days=1)
    await eventually(lambda: x.hidden == {late.id})
    assert not x.refused
