"""`hatescreen export`."""

import asyncio
from pathlib import Path

import click

from bot.cli.common import Command, config_option
from bot.cli.running import existing_database
from bot.moderation.account import EXPORT_COLUMNS, as_record
from bot.moderation.privacy import Privacy
from bot.store import cases
from bot.tables import write_table


@click.command("export", cls=Command)
@click.option(
    "--output",
    type=click.Path(path_type=Path),
    required=True,
    metavar="OUT.jsonl|OUT.csv",
    help="The file to write.",
)
@config_option
def command(output: Path, config_path: Path | None) -> None:
    """Write every case to a file, decrypted. It works while the bot runs."""
    written = asyncio.run(_export(output, config_path))
    click.echo(f"Wrote {written:,} cases to {output}. Erasure and expiry do not reach that copy.")


async def _export(output: Path, config_path: Path | None) -> int:
    written = 0
    async with existing_database(config_path) as db:
        # The bot may have been down while text came due.
        await Privacy(db, wake_worker=lambda: None).expire()
        with write_table(output, EXPORT_COLUMNS) as write:
            async for case in cases.stream(db, cases.CaseFilter()):
                write(as_record(case))
                written += 1
    return written
