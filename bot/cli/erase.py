"""`hatescreen erase`."""

import asyncio
from pathlib import Path

import click

from bot.cli.common import Command, config_option
from bot.cli.running import existing_database
from bot.errors import UserError
from bot.moderation.privacy import Privacy


@click.command("erase", cls=Command)
@click.option("--platform", type=click.Choice(["discord", "x"]), required=True)
@click.option("--member", metavar="ID", help="Erase all that is stored on this account.")
@click.option("--message", metavar="ID", help="Erase this message or post.")
@config_option
def command(
    platform: str, member: str | None, message: str | None, config_path: Path | None
) -> None:
    """Erase a member's or a message's text and identity now, from open cases too."""
    if bool(member) == bool(message) or not (member or message or "").isdecimal():
        raise UserError("Give one of --member and --message, as the platform's numeric ID.")
    erased = asyncio.run(_erase(platform, member, message or "", config_path))
    click.echo(f"Erased the text and author of {erased:,} cases. The bot updates their cards.")


async def _erase(platform: str, member: str | None, message: str, config_path: Path | None) -> int:
    async with existing_database(config_path) as db:
        # The running bot's worker finds the new steps by itself.
        privacy = Privacy(db, wake_worker=lambda: None)
        if member:
            return (await privacy.erase_member(platform, member, None, at_once=True)).erased
        return await privacy.erase_message(platform, message)
