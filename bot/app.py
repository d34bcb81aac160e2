"""All the wiring: which services run, and how they stop."""

import asyncio
import logging
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bot.config import Config, Secrets
from bot.errors import UserError
from bot.jobs import Job, every, run_jobs
from bot.models import active_bundle
from bot.moderation.core import Moderation, open_moderation
from bot.platforms.discord.client import DiscordBot
from classifier import Classifier

log = logging.getLogger(__name__)

_DRAIN_SECONDS = 8
Service = Coroutine[Any, Any, None]


@dataclass(frozen=True, slots=True)
class App:
    moderation: Moderation
    discord: DiscordBot | None
    services: list[asyncio.Task[None]]

    async def run_until(self, stop: asyncio.Event) -> None:
        """Return once `stop` is set, or raise what ended a service."""
        stopping = asyncio.create_task(stop.wait())
        waits: list[asyncio.Task[Any]] = [stopping, *self.services]
        ended, _ = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        stopping.cancel()
        for task in ended:
            task.result()
        with suppress(TimeoutError):
            await asyncio.wait_for(self.moderation.drain(), _DRAIN_SECONDS)


@asynccontextmanager
async def start_app(
    config: Config,
    secrets: Secrets,
    config_path: Path | None = None,
    classifier: Classifier | None = None,
) -> AsyncIterator[App]:
    token = secrets.get("DISCORD_TOKEN")
    if not token:
        raise UserError(
            "DISCORD_TOKEN is not set. Put your bot's token in .env (`hatescreen init` writes "
            "one) or in the environment; `hatescreen demo` needs none."
        )
    classifier = classifier or Classifier.load(active_bundle(config))
    async with open_moderation(config, secrets, classifier) as moderation:
        discord = DiscordBot(config, moderation)
        jobs = [Job("upkeep", every(minutes=1), moderation.upkeep)]
        services = [moderation.run(), run_jobs(moderation.db, jobs), discord.serve(token)]
        tasks = [asyncio.create_task(service) for service in services]
        try:
            yield App(moderation, discord, tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
