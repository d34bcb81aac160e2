"""Set-up servers on the fake Discord, and the real bot connected to them."""

import gc
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from itertools import accumulate, islice
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.bot_process import BotProcess, bot_process
from benchmarks.run import Run
from bot.config import load_config
from bot.domain.community import Community
from bot.domain.message import CommunityId
from bot.domain.settings import Settings
from bot.store import communities
from bot.store.opening import open_database
from tests.fakes.discord import FakeDiscord

CHANNELS, ROLES, MEMBERS = 20, 10, 20
# One server in ten lists this many words of its own.
OWN_WORDS = 50
# Far fewer than the bot's queue holds, so that a flood loses none.
_AHEAD = 2000


def falling(count: int) -> list[float]:
    """Cumulative weights by which the nth is n times quieter than the first."""
    return list(accumulate(1 / rank for rank in range(1, count + 1)))


class Server:
    def __init__(self, fake: FakeDiscord, number: int) -> None:
        self.guild = guild = fake.add_guild(f"Server {number}")
        self.id = CommunityId("discord", str(guild.id))
        roles = [guild.add_role(f"role {n}") for n in range(ROLES)]
        self.channels = [guild.add_channel(f"channel-{n}") for n in range(CHANNELS)]
        self.members = [guild.add_member(roles=roles[: n % 4]) for n in range(MEMBERS)]
        draw = Random(number)
        own = ("".join(draw.choices("bdgklmnpraeiou", k=8)) for _ in range(OWN_WORDS))
        words = {} if number % 10 != 9 else dict.fromkeys(own, "review")
        self.settings = Settings.checked(mode="enforce", log_channel=str(guild.log.id), words=words)


class Servers:
    def __init__(self, run: Run, fake: FakeDiscord, count: int) -> None:
        self.fake = fake
        self.all = [Server(fake, number) for number in range(count)]
        addresses = {"api_url": fake.api_url, "gateway_url": fake.gateway_url}
        web = {"port": 0, "public_url": "http://127.0.0.1"}
        self.folder: Path = run.new_install(discord=addresses, web=web)
        self.config = load_config(self.folder / "config.yaml")
        self.posted = 0
        self._draw = Random(0)
        self._weights = falling(count), falling(CHANNELS)

    async def set_up(self) -> None:
        async with open_database(self.config, {}) as db, db.write() as conn:
            for server in self.all:
                community = Community(server.id, server.guild.name, server.settings)
                await communities.save(conn, community)

    @asynccontextmanager
    async def with_bot(self, *, one_core: bool = False) -> AsyncIterator[BotProcess]:
        secrets = {"DISCORD_TOKEN": self.fake.token}
        async with bot_process(self.folder, secrets, one_core=one_core) as bot:
            await bot.connects()
            self.posted = bot.committed()
            yield bot

    def post(self, text: str, server: Server | None = None, **parts: Any) -> Any:
        server = server or self._draw.choices(self.all, cum_weights=self._weights[0])[0]
        [channel] = self._draw.choices(server.channels, cum_weights=self._weights[1])
        self.posted += 1
        return channel.post(self._draw.choice(server.members), text, **parts)

    async def flood(self, bot: BotProcess, texts: Iterable[str]) -> float:
        """Post as fast as the bot commits, and give the seconds until it has committed the last."""
        started, texts = time.perf_counter(), iter(texts)
        while some := list(islice(texts, _AHEAD // 2)):
            for text in some:
                self.post(text)
            await bot.commits(self.posted - _AHEAD, every=0.2)
        await bot.commits(self.posted)
        return time.perf_counter() - started

    def forget_messages(self) -> None:
        """The fake keeps every message, which a long run cannot afford."""
        for server in self.all:
            for channel in server.channels:
                channel.history = dict(list(channel.history.items())[-50:])
        self.fake.requests.clear()


@asynccontextmanager
async def set_up_servers(run: Run, count: int, **options: Any) -> AsyncIterator[Servers]:
    async with FakeDiscord(**options) as fake:
        servers = Servers(run, fake, count)
        await servers.set_up()
        gc.freeze()  # The fake's pauses would be counted as the bot's.
        try:
            yield servers
        finally:
            gc.unfreeze()
