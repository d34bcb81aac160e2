"""Discord's limits on a whole bot, and its slow and failing replies."""

import asyncio
import time
from datetime import timedelta

import aiohttp

from bot.moderation import worker
from bot.platforms.discord import connection, limits
from tests.support import DOUBTFUL, HATEFUL


async def test_many_channels_at_once_stay_under_the_global_limit(idle_bot, fake, guild):
    rooms = [guild.add_channel(f"room{number}") for number in range(70)]
    await idle_bot.start(discord={"requests_per_second": 50})
    await idle_bot.set_up(guild)
    started, arrivals = time.monotonic(), []
    fake.before_request = lambda _: arrivals.append(time.monotonic())
    posts = [room.post(guild.member, HATEFUL) for room in rooms]
    await fake.until(lambda: all(post.deleted for post in posts))
    assert sum(moment < started + 1 for moment in arrivals) <= 50


async def test_refusals_are_held_to_a_budget(idle_bot, fake, guild, monkeypatch):
    monkeypatch.setattr(limits, "INVALID_PER_MINUTE", 3)
    await idle_bot.start()
    await idle_bot.set_up(guild)
    fake.fail("delete_message", 429, times=100, retry_after=0.001)
    guild.general.post(guild.member, HATEFUL)
    await fake.until(lambda: len(fake.refused) >= 3)
    await asyncio.sleep(0.2)
    assert len(fake.refused) == 3


async def test_a_long_rate_limit_shows_on_the_card_and_is_waited_out(bot, fake, guild, skip_ahead):
    await bot.set_up(guild)
    fake.fail("delete_message", 429, retry_after=300)
    message = guild.general.post(guild.member, HATEFUL)
    await bot.settle()
    skip_ahead(seconds=3)
    await fake.until(lambda: "rate limit is used up" in guild.log.bot_posts[-1].text)
    assert len(fake.calls("delete_message")) == 1
    skip_ahead(seconds=300)
    await fake.until(lambda: message.deleted)


async def test_retries_end_and_the_card_says_so(bot, fake, guild, monkeypatch):
    monkeypatch.setattr(worker, "RETRY_DELAYS", [timedelta()] * 5)
    await bot.set_up(guild)
    for status in (503, 401):
        fake.fail("delete_message", status, times=4)
    guild.general.post(guild.member, HATEFUL)
    await bot.settle()
    assert len(fake.calls("delete_message")) == 6
    assert "Could not delete the message" in guild.log.bot_posts[-1].text


async def test_a_reply_that_never_comes_is_given_up_on(idle_bot, fake, guild, monkeypatch):
    monkeypatch.setattr(connection, "REPLY_TIMEOUT", aiohttp.ClientTimeout(sock_read=1))
    monkeypatch.setattr(worker, "RETRY_DELAYS", [timedelta()] * 5)
    await idle_bot.start()
    await idle_bot.set_up(guild)
    fake.slow("delete_message", 600)
    message = guild.general.post(guild.member, HATEFUL)
    await fake.until(lambda: message.deleted)


async def test_a_card_whose_answer_was_lost_is_brought_up_to_date(bot, fake, guild, skip_ahead):
    await bot.set_up(guild)
    fake.fail("send_message", 503, after_serving=True)
    message = guild.general.post(guild.member, DOUBTFUL)
    await bot.settle()
    message.edit("score:0.60")
    await bot.settle()
    skip_ahead(seconds=2)
    await fake.until(lambda: "hate 0.60" in guild.log.bot_posts[1].text)
    assert len(guild.log.bot_posts) == 2


async def test_the_last_identifies_are_not_spent(idle_bot, fake, guild, caplog, redial_at_once):
    await idle_bot.start()
    fake.gateway.identifies_left = 2
    async with fake.gateway.outage(resumable=False):
        pass
    await fake.until(lambda: "waits 1440 minutes" in caplog.text)
    await idle_bot.stop()
    assert fake.gateway.identifies == 1

    fake.gateway.identifies_reset_after = 0.5
    started = time.monotonic()
    await idle_bot.start()
    assert time.monotonic() - started >= 0.5
