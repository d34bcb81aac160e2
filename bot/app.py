"""All the wiring: which services run, and how they stop."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bot import tuning
from bot.config import Config, Secrets
from bot.errors import UserError
from bot.jobs import rates, retraining
from bot.jobs.scheduler import Job, every, run_jobs
from bot.models import active_bundle
from bot.models.sharing import sync_once
from bot.moderation.core import Moderation, open_moderation
from bot.platforms.discord.client import DiscordBot
from bot.web import server as web
from classifier import Classifier

log = logging.getLogger(__name__)

_DRAIN_SECONDS = 8


@dataclass(frozen=True, slots=True)
class App:
    moderation: Moderation
    discord: DiscordBot | None
    # The process ends with any of these.
    core: set[asyncio.Task[None]]
    # It goes on while one of these does, so that a fault on one platform spares the other.
    purposes: set[asyncio.Task[None]]
    # It goes on without these.
    extras: set[asyncio.Task[None]]

    async def run_until(self, stop: asyncio.Event) -> None:
        """Return once `stop` is set and work is drained, or raise what ended the process."""
        stopping = asyncio.create_task(stop.wait())
        running: set[asyncio.Task[Any]] = {stopping, *self.core, *self.purposes, *self.extras}
        while not stop.is_set():
            ended, running = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            for task in ended - {stopping}:
                if task in self.core or (task in self.purposes and not self.purposes & running):
                    stopping.cancel()
                    task.result()
                    return
                error = task.exception()
                trace = None if isinstance(error, UserError) else error
                log.error("%s has stopped: %s", task.get_name(), error, exc_info=trace)
        with suppress(TimeoutError):
            await asyncio.wait_for(self.moderation.wind_down(), _DRAIN_SECONDS)


@asynccontextmanager
async def start_app(
    config: Config,
    secrets: Secrets,
    config_path: Path | None = None,
    classifier: Classifier | None = None,
) -> AsyncIterator[App]:
    """Start each service whose secret is set. A `classifier` that is passed in is never swapped."""
    if not any(map(secrets.get, ("DISCORD_TOKEN", "X_BEARER_TOKEN", "HATESCREEN_API_KEY"))):
        raise UserError(
            "No token is set. Put DISCORD_TOKEN (or X_BEARER_TOKEN) in .env, which "
            "`hatescreen init` writes, or in the environment. `hatescreen demo` needs none."
        )
    await sync_once(config, secrets)
    model = classifier or Classifier.load(active_bundle(config))
    async with open_moderation(config, secrets, model) as moderation:
        jobs = [
            Job("upkeep", every(minutes=1), moderation.upkeep),
            Job("rewrite", every(days=1), moderation.db.rewrite),
            *rates.jobs(moderation),
            *retraining.jobs(config, config_path),
        ]
        start = asyncio.create_task
        loops = (moderation.run(), moderation.communities.follow(), run_jobs(moderation.db, jobs))
        core = set(map(start, loops))
        if classifier is None:
            core.add(start(retraining.follow_active_model(moderation.db, config, moderation.judge)))
            core.add(start(tuning.keep_lean()))

        platforms = set()
        discord = None
        if token := secrets.get("DISCORD_TOKEN"):
            discord = DiscordBot(config, moderation)
            platforms.add(start(discord.serve(token), name="Discord"))
        if secrets.get("X_BEARER_TOKEN"):
            from bot.platforms.x import service as x  # Most bots never need tweepy's memory.

            platforms.add(start(x.serve(config, secrets, moderation), name="X"))
        site = {start(web.serve(config, secrets, moderation, discord), name="The web server")}

        try:
            yield App(moderation, discord, core, platforms or site, site if platforms else set())
        finally:
            # The worker goes first, so that no call is made on a closed connection.
            await stop_tasks(core)
            await stop_tasks(platforms | site)


async def stop_tasks(tasks: set[asyncio.Task[None]]) -> None:
    """A library may swallow a cancellation, so it is repeated until they have all ended."""
    running = tasks
    while running:
        for task in running:
            task.cancel()
        _, running = await asyncio.wait(running, timeout=_DRAIN_SECONDS)
    await asyncio.gather(*tasks, return_exceptions=True)
