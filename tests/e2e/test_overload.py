"""More traffic than the bot can judge."""

import asyncio
import re
import sys
from functools import partial
from pathlib import Path

import pytest

from bot.moderation import core, pipeline
from bot.moderation.inbox import Inbox
from bot.platforms.discord import listener, reading
from tests.e2e.processes import process_like
from tests.e2e.scripted_run import Throttled
from tests.fakes.discord import File
from tests.support import HATEFUL


def told_unjudged(guild):
    notes = " ".join(post.text for post in guild.log.bot_posts)
    return sum(int(n.replace(",", "")) for n in re.findall(r"([\d,]+) went unjudged", notes))


async def test_a_tenfold_flood_is_bounded_fair_and_accounted_for(idle_bot, fake, monkeypatch):
    monkeypatch.setattr(pipeline, "Inbox", partial(Inbox, capacity=16_000))
    monkeypatch.setattr(core, "OVERLOAD_NOTICE_SECONDS", 0.3)
    bot, flooded, calm = idle_bot, fake.add_guild(), fake.add_guild()
    await bot.start(Throttled(200))
    for guild in (flooded, calm):
        await bot.set_up(guild)
    hate = []
    for turn in range(10):
        for number in range(200):
            flooded.general.post(flooded.member, f"spam {turn} {number}")
        hate.append(calm.general.post(calm.member, HATEFUL))
        await asyncio.sleep(0.1)
        assert len(bot.moderation.pipeline.inbox) < 200
    await bot.settle()
    unjudged = 2000 - await bot.counted(flooded)
    await fake.until(lambda: told_unjudged(flooded) == unjudged > 0)
    assert all(post.deleted for post in hate) and not told_unjudged(calm)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
async def test_memory_levels_off_under_a_tenfold_flood(bot, fake, guild):
    calm, peaks = fake.add_guild(), []
    for each in (guild, calm):
        await bot.set_up(each)
    await bot.stop()
    async with process_like(bot, per_second=200) as process:
        await fake.connected()
        for turn in range(6):
            # At once, so that discord.py has a backlog to make tasks of.
            for number in range(20_000):
                guild.general.post(guild.member, f"spam {turn} {number}")
            hate = calm.general.post(calm.member, HATEFUL)
            await asyncio.sleep(10)
            await fake.until(lambda hate=hate: hate.deleted)
            status = Path(f"/proc/{process.pid}/status").read_text()
            peaks.append(int(re.search(r"VmHWM:\s+(\d+)", status)[1]) // 1024)
        await fake.until(lambda: told_unjudged(guild))
    assert peaks[-1] <= 1.1 * peaks[2] and not told_unjudged(calm)


async def test_stalled_downloads_pile_up_no_tasks_and_hide_no_text(bot, fake, guild, monkeypatch):
    stalled, released = [], asyncio.Event()

    async def download(file):
        stalled.append(file)
        await released.wait()
        return ""

    monkeypatch.setattr(reading, "_file_text", download)
    monkeypatch.setattr(listener, "MAX_WAITING_IN_A_SERVER", 5)
    await bot.set_up(guild)
    for text in ["hello"] * 100 + [HATEFUL]:
        last = guild.general.post(guild.member, text, files=[File("a.txt", b"hello")])
    await fake.until(lambda: last.deleted)
    assert len(stalled) == 5
    released.set()
    await bot.settle()
    assert await bot.counted(guild) == 101
