"""`hatescreen move`."""

import asyncio
from pathlib import Path

import click

from bot.cli.common import Command, config_option
from bot.config import Config, Secrets, load_config, load_secrets
from bot.errors import UserError
from bot.store import copying
from bot.store.inspection import inspect_database
from bot.store.opening import connect, explaining_setup, sqlite_file
from bot.store.vault import KEY_FILE, KEY_VARIABLE


@click.command("move", cls=Command)
@click.option("--to", "url", required=True, metavar="URL", help="postgresql://USER@HOST/NAME")
@config_option
def command(url: str, config_path: Path | None) -> None:
    """Copy the SQLite database into an empty PostgreSQL one. Stop the bot first."""
    config, secrets = load_config(config_path), load_secrets(config_path)
    copied = asyncio.run(_move(config, config.model_copy(update={"database_url": url}), secrets))
    click.echo(
        f"Copied {sum(copied.values()):,} rows, with {copied['cases']:,} cases. Now set "
        f"database_url in config.yaml, and start the bot. {sqlite_file(config)} is unchanged, and "
        "nothing in it will expire: delete it once all is well."
    )
    if KEY_VARIABLE not in secrets:
        click.echo(f"On other machines, set {KEY_VARIABLE} to what {KEY_FILE} holds.")


async def _move(old: Config, new: Config, secrets: Secrets) -> dict[str, int]:
    file = sqlite_file(old)
    if file is None or sqlite_file(new):
        raise UserError(
            "This moves from SQLite to PostgreSQL. Give a postgresql:// URL with --to, and set "
            "database_url only afterwards."
        )
    if not file.is_file():
        raise UserError(f"There is no database at {file}. Pass the bot's own --config.")
    with explaining_setup(old):
        if copying.is_in_use(file):
            raise UserError(f"{file} is in use. Stop the bot first, or its next cases are lost.")
    async with inspect_database(old, secrets) as (source, state), connect(new, secrets) as target:
        if source is None:
            raise UserError(f"The SQLite database cannot be moved yet. {state}")
        try:
            with explaining_setup(new, "Check --to, and that its role owns that database."):
                return await copying.move(source, target)
        except UserError as error:
            raise UserError(f"Nothing was moved. {error}") from error
