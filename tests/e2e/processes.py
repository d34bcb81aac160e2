"""The bot in processes of its own, the traffic to run them under, and what must hold after it."""

import asyncio
import json
import os
import sys
from collections import Counter
from contextlib import asynccontextmanager
from pathlib import Path

from bot.platforms.discord.access import community_id
from bot.store import actions, strikes
from bot.store.columns import member_key
from tests.support import HATEFUL, eventually

SECRETS = ("DISCORD_", "X_", "HATESCREEN_")


@asynccontextmanager
async def python(folder, *arguments, **options):
    """Killed on leaving, if it still runs."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(SECRETS)}
    env["PYTHONPATH"] = str(Path(__file__).parents[2])
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", *arguments, cwd=folder, env=env, **options
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


def process_like(bot, lease=1, per_second=2000, **discord):
    """On the same settings and data as `bot` had, which must be stopped."""
    folder = bot.data_dir.with_name(f"process{discord.get('shard_ids', '')}")
    folder.mkdir(exist_ok=True)
    settings = bot.settings_given | {"discord": bot.settings_given["discord"] | discord}
    (folder / "config.yaml").write_text(json.dumps(settings, default=str))
    (folder / ".env").write_text("".join(f"{name}={key}\n" for name, key in bot.secrets.items()))
    return python(folder, "tests.e2e.scripted_run", str(lease), str(per_second))


class Traffic:
    """Each hateful message has an author of its own, who is owed one of everything."""

    def __init__(self, guilds, random):
        self.guilds = guilds
        self.sent = Counter()
        self.hate = []
        self._random = random
        self._channels = [guild.add_channel(f"room{n}") for guild in guilds for n in range(3)]

    async def set_up(self, bot):
        for guild in self.guilds:
            await bot.set_up(guild)
            await bot.change(guild, timeouts=True, ladder=(30, 60), raid_flags=500)
        await bot.stop()

    def post(self, count):
        for channel in self._random.choices(self._channels, k=count):
            self.sent[channel.guild] += 1
            if self._random.random() < 0.05:
                self.hate.append(channel.post(channel.guild.add_member(), HATEFUL))
            else:
                # Some are long, and are overtaken.
                channel.post(channel.guild.member, "hello " * self._random.choice([1, 1, 1, 100]))

    async def flow(self, seconds):
        """About 200 messages a second."""
        for _ in range(round(seconds * 50)):
            self.post(4)
            await asyncio.sleep(0.02)

    async def check_all_is_done_once(self, bot):
        await eventually(lambda: not bot.app.discord.listener.catch_up.gaps, seconds=300)
        await bot.settle()
        db = bot.moderation.db

        async def every_step_is_done():
            async with db.read() as conn:
                steps = [
                    s for case in await bot.cases() for s in await actions.of_case(conn, case.id)
                ]
            return all(step.state == "done" for step in steps)

        await eventually(every_step_is_done)
        cases = await bot.cases()
        assert sorted(int(case.message_id) for case in cases) == [post.id for post in self.hate]
        assert {guild: await bot.counted(guild) for guild in self.guilds} == self.sent
        for post in self.hate:
            author, home = post.author, community_id(post.channel.guild.id)
            async with db.read() as conn:
                live = await strikes.live(conn, member_key("discord", str(author.id)), home)
            notices = [notice for notice in post.channel.bot_posts if author in notice.pings]
            assert post.deleted and (len(live), len(author.timeouts), len(notices)) == (1, 1, 1)
        cards = [post for guild in self.guilds for post in guild.log.bot_posts[1:]]
        assert len(cards) == len(cases) and all("Timed the author out" in c.text for c in cards)
        deleted = [
            post for room in self._channels for post in room.history.values() if post.deleted
        ]
        assert not any(post.content.startswith("hello") for post in deleted)
