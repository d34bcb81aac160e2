"""`hatescreen init`."""

from pathlib import Path

import click

from bot.cli.common import Command, config_option
from bot.config import load_config, load_secrets
from bot.config.load import DEFAULT_FILE
from bot.config.secrets import env_file
from bot.config.template import commented_config
from bot.errors import UserError
from bot.files import OWNER_ONLY, whole_file
from bot.store.opening import has_database
from bot.store.vault import KEY_FILE, KEY_VARIABLE, new_key

_TOKENS = """\
# From the Bot page of your application at https://discord.com/developers/applications
DISCORD_TOKEN=
# X_BEARER_TOKEN=
# HATESCREEN_API_KEY=
"""
_KEY_WARNING = "# Encrypts the database. Keep a copy: without it, nothing stored can be read."


@click.command("init", cls=Command)
@config_option
def command(config_path: Path | None) -> None:
    """Write a commented config.yaml, and a .env with a new secret key. Overwrites nothing."""
    try:
        _write_config(config_path or DEFAULT_FILE)
        _write_env(config_path)
    except OSError as error:
        raise UserError(
            f"Cannot write in {env_file(config_path).absolute().parent}: {error.strerror}. "
            "Use a folder of your own, with room."
        ) from error
    click.echo(f"Next: put your bot's token in {env_file(config_path)}, then `hatescreen run`.")


def _write_config(path: Path) -> None:
    if path.exists():
        click.echo(f"Kept {path}.")
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(path) as file:
        file.write(commented_config().encode())
    click.echo(f"Wrote {path}.")


def _write_env(config_path: Path | None) -> None:
    path, config = env_file(config_path), load_config(config_path)
    additions = "" if path.exists() else _TOKENS
    if KEY_VARIABLE in load_secrets(config_path):
        click.echo("Kept the secret key that is set.")
    elif (config.data_dir / KEY_FILE).exists() or has_database(config):
        # A new key would lock the operator out of what is stored.
        click.echo(f"Made no secret key: the database, or {config.data_dir}, may have one already.")
    else:
        additions += f"\n{_KEY_WARNING}\n{KEY_VARIABLE}={new_key()}\n"
    if additions:
        with whole_file(path.resolve(), mode=OWNER_ONLY) as file:
            file.write((path.read_bytes() if path.exists() else b"") + additions.encode())
        click.echo(f"Wrote {path}.")
