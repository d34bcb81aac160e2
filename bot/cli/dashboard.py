"""`hatescreen dashboard`: print the operator's sign-in link."""

import asyncio
from pathlib import Path

import click

from bot.cli.common import Command, config_option
from bot.config import Config, Secrets, load_config, load_secrets
from bot.errors import UserError
from bot.store.opening import has_database, open_database
from bot.web.sign_in import LINK_MINUTES, operator_link


@click.command("dashboard", cls=Command)
@config_option
def command(config_path: Path | None) -> None:
    """Print a link that signs you in to the dashboard, as the operator."""
    config = load_config(config_path)
    if not has_database(config):
        raise UserError(
            f"There is no database in {config.data_dir}. Start `hatescreen run` first, "
            "with the same --config."
        )
    click.echo(asyncio.run(_link(config, load_secrets(config_path))))
    click.echo(f"It works once, within {LINK_MINUTES} minutes, while the bot runs.", err=True)


async def _link(config: Config, secrets: Secrets) -> str:
    async with open_database(config, secrets, create=False) as db:
        return await operator_link(db, config)
