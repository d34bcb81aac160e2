"""`hatescreen doctor`."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from pathlib import Path

import click

from bot.cli.common import Command, config_option
from bot.config import Config, Secrets, load_config, load_secrets
from bot.diagnosis import Finding
from bot.errors import UserError
from bot.models import active_bundle
from bot.platforms.discord import checks as discord_checks
from bot.platforms.x import checks as x_checks
from bot.store import communities
from bot.store.inspection import inspect_database
from classifier import BundleError, Classifier

_NO_TOKEN = (
    "None is set. Put DISCORD_TOKEN (or X_BEARER_TOKEN) in .env, which `hatescreen init` writes, "
    "or in the environment."
)


@click.command("doctor", cls=Command)
@config_option
def command(config_path: Path | None) -> None:
    """Check tokens, permissions, the database and the model. It is safe while the bot runs."""
    faults = asyncio.run(_report(load_config(config_path), load_secrets(config_path)))
    if faults:
        raise UserError(f"Faults found: {faults}. Mend them, then run `hatescreen doctor` again.")
    click.echo("No fault found.")


async def _report(config: Config, secrets: Secrets) -> int:
    faults = 0
    async for ok, subject, detail in _findings(config, secrets):
        mark = click.style("ok   ", fg="green") if ok else click.style("FAULT", fg="red")
        click.echo(f"{mark} {_inert(f'{subject}: {detail}')}")
        faults += not ok
    return faults


async def _findings(config: Config, secrets: Secrets) -> AsyncIterator[Finding]:
    yield _model(config)
    async with AsyncExitStack() as stack:
        db, known = None, {}
        try:
            db, state = await stack.enter_async_context(inspect_database(config, secrets))
        except UserError as error:
            yield Finding(False, "Database", str(error))
        else:
            yield Finding(True, "Database", state)
        if db:
            async with db.read() as conn:
                known = {each.id: each for each in await communities.load_all(conn)}

        if token := secrets.get("DISCORD_TOKEN"):
            async for finding in discord_checks.diagnose(config.discord, token, known):
                yield finding
        elif "X_BEARER_TOKEN" in secrets or "HATESCREEN_API_KEY" in secrets:
            yield Finding(True, "Discord", "Off, since DISCORD_TOKEN is not set.")
        else:
            yield Finding(False, "Token", _NO_TOKEN)
        if "X_BEARER_TOKEN" in secrets:
            for finding in await x_checks.diagnose(config, secrets, db):
                yield finding


def _model(config: Config) -> Finding:
    try:
        folder = active_bundle(config)
        model = Classifier.load(folder).classify("Is everything in order?").model
    except (BundleError, UserError) as error:
        return Finding(False, "Model", str(error))
    return Finding(True, "Model", f"{model} loads and scores, from {folder}.")


def _inert(text: str) -> str:
    """Strangers name servers, channels and roles: spell out what could steer the terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
