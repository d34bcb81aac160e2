"""`hatescreen run` with scripted scores and short waits. Its argument is the lease, in seconds."""

import asyncio
import functools
import sys
from datetime import timedelta

import discord

from bot.app import start_app
from bot.cli.running import start_logging, stop_on_signal
from bot.config import load_config, load_secrets
from bot.moderation import core, worker
from tests.support import ScriptedClassifier


async def run():
    config, secrets = load_config(None), load_secrets(None)
    async with start_app(config, secrets, classifier=ScriptedClassifier()) as app:
        await app.run_until(stop_on_signal())


if __name__ == "__main__":
    worker.LEASE = timedelta(seconds=float(sys.argv[1]))
    core.BOOKMARK_SECONDS = 0.1  # So that kills fall before, during and after a save.
    quick = functools.partialmethod(discord.Client.__init__, guild_ready_timeout=0.05)
    discord.Client.__init__ = quick
    start_logging()
    asyncio.run(run())
