"""The whole bot, on the real discord.py, against the fake Discord."""

import asyncio
import functools
import threading
from contextlib import AsyncExitStack
from datetime import date, timedelta

import discord
import pytest
from discord.backoff import ExponentialBackoff

from bot import clock
from bot.app import start_app
from bot.config import Config
from bot.platforms.discord.access import community_id
from bot.store import cases, counters
from bot.store.cases import CaseFilter
from tests.fakes.discord import FakeDiscord
from tests.support import SECRET_KEY, ScriptedClassifier, eventually


class Bot:
    def __init__(self, fake, data_dir):
        self.fake = fake
        self.data_dir = data_dir
        self.app = None
        self._stack = AsyncExitStack()

    async def start(self, classifier=None, secrets=(), discord=(), **settings):
        addresses = {"api_url": self.fake.api_url, "gateway_url": self.fake.gateway_url}
        discord = addresses | {"requests_per_second": 10_000} | dict(discord)
        defaults = {"data_dir": self.data_dir, "discord": discord, "web": {"port": 0}}
        self.settings_given = defaults | settings
        self.config = Config.model_validate(self.settings_given)
        self.secrets = {"DISCORD_TOKEN": self.fake.token, "HATESCREEN_SECRET_KEY": SECRET_KEY}
        self.secrets.update(secrets)
        app = start_app(self.config, self.secrets, classifier=classifier or ScriptedClassifier())
        self.app = await self._stack.enter_async_context(app)
        self.moderation = self.app.moderation
        await self.fake.until(lambda: self.fake.gateway.connected_shards)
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

    async def counted(self, guild):
        async with self.moderation.db.read() as conn:
            totals = await counters.totals(conn, community_id(guild.id), date(2000, 1, 1))
        return sum(count.messages for count in totals.values())

    async def settle(self):
        """Wait until all that was posted so far has been judged and acted on."""
        await eventually(self._has_heard_everything)
        await self.moderation.drain()

    def _has_heard_everything(self):
        socket = next(iter(self.app.discord.shards.values()))._parent.ws
        is_handling = any(
            task.get_name().startswith("discord.py: on_") for task in asyncio.all_tasks()
        )
        session = self.fake.gateway.sessions.get(socket.session_id)
        return (
            session
            and socket.sequence == session.sequence
            and not is_handling
            and not self.app.discord.listener.catch_up.gaps
        )


@pytest.fixture
def skip_ahead(monkeypatch):
    """Move the bot's clock, but not Discord's."""

    def skip(**span):
        earlier = clock.now
        monkeypatch.setattr(clock, "now", lambda: earlier() + timedelta(**span))

    return skip


@pytest.fixture
def redial_at_once(monkeypatch):
    async def no_wait(*_, **__):
        pass

    monkeypatch.setattr(ExponentialBackoff, "delay", lambda _: 0)
    monkeypatch.setattr(discord.Client, "before_identify_hook", no_wait)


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
    # One on a socket that never identified would wake in a later test, and find its loop closed.
    for thread in threading.enumerate():
        if isinstance(thread, discord.gateway.KeepAliveHandler):
            thread.stop()


@pytest.fixture
async def bot(idle_bot, guild):
    """Running, in `guild`, which is not set up yet."""
    await idle_bot.start()
    return idle_bot
