"""A process of the bot is killed or stopped under load."""

import asyncio
import shutil
import sqlite3
import sys
from contextlib import closing
from random import Random

import pytest

from bot.moderation.worker import LEASE
from bot.store import cases
from bot.store.opening import open_database, sqlite_file
from tests.e2e.processes import Traffic, process_like
from tests.support import HATEFUL


async def stored_cases(bot):
    """From a copy, so that the next process finds the files as the last one left them."""
    copy = bot.config.model_copy(update={"data_dir": bot.data_dir.with_name("copy")})
    shutil.copytree(bot.data_dir, copy.data_dir)
    async with open_database(copy, bot.secrets) as db:
        found = [case async for case in cases.stream(db, cases.CaseFilter())]
    with closing(sqlite3.connect(sqlite_file(copy))) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    shutil.rmtree(copy.data_dir)
    return found


@pytest.mark.parametrize("kills", [2, pytest.param(50, marks=pytest.mark.slow)])
async def test_kills_under_load_lose_nothing_and_double_nothing(bot, fake, guild, kills):
    random, delays = Random(kills), Random(0)
    traffic = Traffic([guild, fake.add_guild(), fake.add_guild()], random)
    await traffic.set_up(bot)
    # Calls take a while, so that many kills fall between one and the record of it.
    fake.before_request = lambda _: asyncio.sleep(delays.uniform(0, 0.03))
    for _ in range(kills):
        traffic.post(40)
        async with process_like(bot):
            if random.random() > 0.1:  # The others die while starting.
                await fake.connected()
            await traffic.flow(random.uniform(0, 1.2))
        await fake.until(lambda: not fake.gateway.connected_shards)
        with_case = {int(case.message_id) for case in await stored_cases(bot)}
        assert {post.id for post in traffic.hate if post.deleted} <= with_case
    await bot.start()
    await traffic.check_all_is_done_once(bot)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to drain on")
async def test_sigterm_finishes_what_was_taken_in_and_leaves_the_rest(bot, fake, guild):
    traffic = Traffic([guild], Random(1))
    await traffic.set_up(bot)
    fake.slow("delete_message", 0.5)
    async with process_like(bot) as process:
        await fake.connected()
        while not fake.calls("delete_message"):
            await traffic.flow(0.02)
        process.terminate()
        while process.returncode is None:
            await traffic.flow(0.1)
    taken_in = await stored_cases(bot)
    assert process.returncode == 0 and 0 < len(taken_in) < len(traffic.hate)
    assert all(case.removed and case.card for case in taken_in)
    await bot.start()
    await traffic.check_all_is_done_once(bot)


@pytest.mark.slow
async def test_a_dead_processs_call_is_made_within_thirty_seconds(bot, fake, guild):
    await Traffic([guild], Random(1)).set_up(bot)
    fake.slow("delete_message", 600)
    message = guild.general.post(guild.member, HATEFUL)
    async with process_like(bot, LEASE.seconds):
        await fake.until(lambda: fake.calls("delete_message"))
    async with process_like(bot, LEASE.seconds):
        await fake.until(lambda: message.deleted, timeout=30)
