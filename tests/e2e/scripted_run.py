"""`hatescreen run` with scripted scores and short waits.

Its arguments are the lease in seconds, and the most messages that it judges in a second.
"""

import asyncio
import functools
import sys
import time
from datetime import timedelta

import discord

from bot.app import start_app
from bot.cli.running import start_logging, stop_on_signal
from bot.config import load_config, load_secrets
from bot.moderation import core, worker
from tests.support import ScriptedClassifier


class Throttled(ScriptedClassifier):
    def __init__(self, per_second):
        self._per_second = per_second

    def classify_many(self, texts):
        time.sleep(len(texts) / self._per_second)
        return super().classify_many(texts)


async def run(classifier):
    config, secrets = load_config(None), load_secrets(None)
    async with start_app(config, secrets, classifier=classifier) as app:
        await app.run_until(stop_on_signal())


if __name__ == "__main__":
    worker.LEASE = timedelta(seconds=float(sys.argv[1]))
    core.BOOKMARK_SECONDS = 0.1  # So that kills fall before, during and after a save.
    quick = functools.partialmethod(discord.Client.__init__, guild_ready_timeout=0.05)
    discord.Client.__init__ = quick
    start_logging()
    asyncio.run(run(Throttled(float(sys.argv[2]))))
