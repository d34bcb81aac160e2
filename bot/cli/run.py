"""`hatescreen run`."""

import asyncio
from pathlib import Path

import click

from bot.app import start_app
from bot.cli.common import Command, config_option
from bot.cli.running import start_logging, stop_on_signal
from bot.config import load_config, load_secrets


@click.command("run", cls=Command)
@config_option
def command(config_path: Path | None) -> None:
    """Run the bot on each platform whose token is set."""
    start_logging()
    asyncio.run(_run(config_path))


async def _run(config_path: Path | None) -> None:
    async with start_app(load_config(config_path), load_secrets(config_path), config_path) as app:
        await app.run_until(stop_on_signal())
