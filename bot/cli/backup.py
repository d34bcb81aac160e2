"""`hatescreen backup`."""

import asyncio
import os
from pathlib import Path

import click

from bot import clock
from bot.backup import write_backup
from bot.cli.common import Command, config_option
from bot.cli.running import existing_database
from bot.config import load_config, load_secrets
from bot.errors import UserError
from bot.store.engine import Unavailable
from bot.store.vault import KEY_FILE, KEY_VARIABLE


@click.command("backup", cls=Command)
@click.option(
    "--output",
    type=click.Path(path_type=Path),
    metavar="FILE.tar",
    help="A new file. Default: hatescreen-DATE-TIME.tar, here.",
)
@config_option
def command(output: Path | None, config_path: Path | None) -> None:
    """Archive the database, examples and retrained models. It works while the bot runs."""
    output = output or Path(f"hatescreen-{clock.now():%Y%m%d-%H%M%S}.tar")
    if os.path.lexists(output):
        raise UserError(f"{output} exists already. Give --output the name of a new file.")
    try:
        asyncio.run(_back_up(output, config_path))
    except (OSError, Unavailable) as error:
        raise UserError(
            f"No backup was written: {str(error).rstrip('.')}. The folder of {output} must exist, "
            "be yours, and have room for the database three times over."
        ) from error
    click.echo(
        f"Wrote {output}. It leaves out the secret key, without which it cannot be read: keep a "
        f"copy of {KEY_VARIABLE} (or of {KEY_FILE} in data_dir) somewhere else, with config.yaml. "
        "Erasure and expiry do not reach a backup."
    )


async def _back_up(output: Path, config_path: Path | None) -> None:
    async with existing_database(config_path) as db:
        await write_backup(db, load_config(config_path), load_secrets(config_path), output)
