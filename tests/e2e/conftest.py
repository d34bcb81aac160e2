"""The whole bot, on the real discord.py, against the fake Discord."""

import asyncio
import functools
from contextlib import AsyncExitStack
from datetime import timedelta

import discord
import pytest

from bot import clock
from bot.app import start_app
from bot.config import Config
from bot.platforms.discord.access import community_id
from bot.store import cases
from bot.store.cases import CaseFilter
from tests.fakes.discord import FakeDiscord
from tests.support import SECRET_KEY, ScriptedClassifier, eventually


class Bot:
    def __init__(self, fake, data_dir):
        self.fake = fake
        self.data_dir = data_dir
        self.app = None
        self._stack = AsyncExitStack()

    async def start(self, classifier=None, secrets=(), **settings):
        addresses = {"api_url": self.fake.api_url, "gateway_url": self.fake.gateway_url}
        defaults = {"data_dir": self.data_dir, "discord": addresses, "web": {"port": 0}}
        self.config = Config.model_validate(defaults | settings)
        self.secrets = {"DISCORD_TOKEN": self.fake.token, "HATESCREEN_SECRET_KEY": SECRET_KEY}
        self.secrets.update(secrets)
        app = start_app(self.config, self.secrets, classifier=classifier or ScriptedClassifier())
        self.app = await self._stack.enter_async_context(app)
        self.moderation = self.app.moderation
        await self.fake.connected()
        await self.app.discord.wait_until_ready()

    async def stop(self):
        await self._stack.aclose()
        await self.fake.until(lambda: not self.fake.gateway.connected_shards)

    async def restart(self):
        await self.stop()
        await self.start()

    async def set_up(self, guild, mode="enforce", **options):
        options = {"log_channel": guild.log, "mode": mode, **options}
        return await self.fake.slash(guild.admin, guild.general, "setup", **options)

    async def change(self, guild, **fields):
        """Change settings without going through /policy."""
        settings = self.settings(guild).changed(**fields)
        await self.moderation.communities.update(community_id(guild.id), settings=settings)

    def settings(self, guild):
        return self.moderation.communities.get(community_id(guild.id)).settings

    async def cases(self, guild=None):
        wanted = CaseFilter(community=guild and community_id(guild.id))
        return [case async for case in cases.stream(self.moderation.db, wanted)]

    async def settle(self):
        """Wait until all that was posted so far has been judged and acted on."""
        await eventually(self._has_heard_everything)
        await self.moderation.drain()

    def _has_heard_everything(self):
        socket = self.app.discord.get_shard(0)._parent.ws
        is_handling = any(
            task.get_name().startswith("discord.py: on_") for task in asyncio.all_tasks()
        )
        return (
            socket.sequence == self.fake.gateway.sessions[socket.session_id].sequence
            and not is_handling
        )


@pytest.fixture
def skip_ahead(monkeypatch):
    """Move the bot's clock, but not Discord's."""

    def skip(**span):
        earlier = clock.now
        monkeypatch.setattr(clock, "now", lambda: earlier() + timedelta(**span))

    return skip


@pytest.fixture
async def fake():
    async with FakeDiscord() as fake:
        fake.interaction_deadline = 15
        yield fake
        assert not fake.unknown


@pytest.fixture
def guild(fake):
    return fake.add_guild()


@pytest.fixture
async def idle_bot(fake, tmp_path, monkeypatch):
    """Not started."""
    # discord.py otherwise waits two seconds for more servers before it is ready.
    quick = functools.partialmethod(discord.Client.__init__, guild_ready_timeout=0.05)
    monkeypatch.setattr(discord.Client, "__init__", quick)
    bot = Bot(fake, tmp_path / "data")
    yield bot
    await bot.stop()


@pytest.fixture
async def bot(idle_bot, guild):
    """Running, in `guild`, which is not set up yet."""
    await idle_bot.start()
    return idle_bot
