import asyncio

import pytest
from aiohttp import web
from sqlalchemy.exc import OperationalError

from bot.errors import UserError
from bot.platforms.x import backlog, connection, failures
from bot.platforms.x.failures import Backoff, Dropped, XError
from bot.store import x as store
from tests.support import HATEFUL, eventually


@pytest.mark.parametrize(
    ("error", "first", "last"),
    [
        (XError("refused"), [0.25, 0.5, 0.75], 16),
        (XError("busy", 503), [5, 10, 20], 320),
        (XError("slow down", 429), [60, 120, 240], 960),
        (XError("slow down", 429, wait=200), [200, 200, 240], 960),
        (Dropped("closed"), [1, 2, 3], 30),
    ],
)
def test_each_kind_of_failure_has_its_own_waits(error, first, last):
    backoff = Backoff()
    delays = [backoff.delay(error) for _ in range(100)]
    assert (delays[:3], delays[-1]) == (first, last)


def test_a_stream_that_always_closes_is_dialled_under_fifty_times_in_fifteen_minutes():
    backoff = Backoff()
    assert sum(backoff.delay(Dropped("closed")) for _ in range(49)) > 15 * 60


async def test_every_ending_is_followed_by_a_wait_until_a_connection_lasts(
    bot, x, waits, skip_ahead
):
    x.fail("stream", 503, 503, 429, web.Response(), web.Response())
    await bot.stream()
    x.drop(abort=True)
    await x.connected()
    x.post("nice people")
    await bot.judged(1)
    skip_ahead(minutes=2)
    x.send({"errors": [{"title": "operational-disconnect", "detail": "Upstream."}]})
    await eventually(lambda: len(waits()) == 7)
    assert waits() == [5, 10, 60, 1, 2, 3, 1]


async def test_a_host_that_is_down_is_waited_for(bot, x, waits):
    await bot.stream()
    await x.__aexit__()
    await eventually(lambda: 0.5 in waits())
    assert not bot.task.done()


async def test_a_silent_connection_is_noticed(bot, x, monkeypatch, caplog):
    monkeypatch.setattr(connection, "SILENCE_SECONDS", 0.1)
    await bot.stream()
    await eventually(lambda: "silent" in caplog.text and len(x.calls("stream")) > 1)


async def test_a_stale_connection_is_cleared_once_waiting_has_not_helped(bot, x, waits):
    x.has_stale_connection = True
    await bot.stream()
    assert (waits(), len(x.calls("end_connections"))) == ([60, 120], 1)


@pytest.mark.parametrize("route", ["get_rules", "stream", "mentions"])
@pytest.mark.parametrize(("status", "advice"), [(401, "X_"), (402, "credit"), (403, "permissions")])
async def test_a_refusal_that_waiting_cannot_mend_stops_x(bot, x, route, status, advice):
    x.fail(route, status)
    await bot.start(x.secrets, keywords=["people"], mentions_budget_usd=1)
    with pytest.raises(UserError, match=f"HTTP {status}.*{advice}"):
        await asyncio.wait_for(bot.task, 30)
    assert len(x.calls(route)) == 1
    assert "x" not in bot.moderation.worker.platforms


async def test_a_wrong_token_is_named_but_not_shown(bot):
    await bot.start({"X_BEARER_TOKEN": "wrong-token"}, keywords=["people"])
    with pytest.raises(UserError, match="Check X_BEARER_TOKEN") as raised:
        await asyncio.wait_for(bot.task, 30)
    assert "wrong-token" not in str(raised.value)


async def test_an_error_page_in_place_of_rules_is_retried(bot, x, waits):
    x.fail("get_rules", 503, web.Response(text="<html>"), web.json_response([]))
    await bot.stream()
    assert waits() == [5, 0.25, 0.5]


async def test_posts_missed_while_disconnected_are_found_by_search(bot, x):
    await bot.stream(daily_budget_usd=5)
    x.post("nice people")
    await bot.judged(1)
    x.fail("search", 503)
    x.drop()
    missed = x.post(HATEFUL)
    for n in range(120):
        x.post(f"people {n}")
    await bot.judged(122)
    assert [case.message_id for case in await bot.cases()] == [missed.id]
    assert x.billed["posts"] == 122
    assert not x.refused


async def test_a_restart_searches_from_where_it_stopped_but_not_far_back(bot, x, skip_ahead):
    await bot.stream()
    x.post("nice people")
    await bot.judged(1)
    await bot.stop()
    x.post("people, long ago")
    skip_ahead(days=8)
    missed = x.post(HATEFUL)
    await bot.stream()
    await bot.case_on(missed)
    await bot.judged(2)
    assert not x.refused


async def test_a_gap_that_was_still_open_at_a_restart_is_filled(bot, x):
    await bot.stream()
    x.post("nice people")
    await bot.judged(1)
    x.fail("search", *[503] * 1000)
    x.drop()
    missed = x.post(HATEFUL)
    await x.connected()
    x.post("later people")
    await bot.judged(2)
    await bot.stop()
    x.heal()
    await bot.stream()
    await bot.case_on(missed)
    await bot.judged(3)


async def test_a_gap_before_the_first_post_is_filled(bot, x, monkeypatch):
    waiting = asyncio.Event()
    quick = failures.pause

    async def pause(seconds):
        await (waiting.wait() if seconds == backlog._SEARCH_DELAY_SECONDS else quick(seconds))

    monkeypatch.setattr(failures, "pause", pause)
    await bot.stream()
    x.drop()
    missed = x.post(HATEFUL)
    await x.connected()
    x.post("later people")
    await bot.judged(1)
    waiting.set()
    await bot.case_on(missed)
    assert not x.refused


async def test_a_refused_search_does_not_stop_the_stream(bot, x, caplog):
    await bot.stream()
    x.fail("search", 403)
    x.drop()
    await eventually(lambda: "cannot be searched" in caplog.text)
    await bot.case_on(x.post(HATEFUL))


async def test_more_than_can_be_judged_closes_the_stream_and_loses_nothing(
    bot, x, monkeypatch, caplog
):
    monkeypatch.setattr(backlog, "CAPACITY", 10)
    await bot.stream(daily_budget_usd=5)
    for n in range(60):
        x.post(f"people {n}")
    await bot.judged(60)
    assert "no room" in caplog.text


async def test_a_database_fault_neither_loses_nor_doubles_a_post(bot, x, monkeypatch, caplog):
    working = store.mark_seen

    async def fail_once(conn, chains):
        monkeypatch.setattr(store, "mark_seen", working)
        raise OperationalError("", (), OSError("disk full"))

    monkeypatch.setattr(store, "mark_seen", fail_once)
    await bot.stream()
    x.post(HATEFUL)
    await eventually(lambda: "will start again" in caplog.text)
    x.post("nice people")
    await bot.judged(2)
    caplog.clear()


async def test_of_two_processes_one_reads_and_the_other_takes_over_with_its_spend(bot, x):
    await bot.protect(keywords=["people"])
    await x.connected()
    standby = type(bot)(x, bot.data_dir, bot.database_url)
    await standby.start(x.secrets, keywords=["people"], mentions_budget_usd=1)
    x.post("nice people")
    await bot.judged(1)
    assert len(x.calls("stream")) == 1 and "x" not in standby.moderation.worker.platforms

    bot.task.cancel()
    await eventually(lambda: len(x.calls("stream")) == 2 and x.stream)
    x.post("more people")
    await standby.judged(2)
    await standby.stop()
    assert (await bot.spend())["keywords"].quantity == x.billed["posts"]
