"""What the commands that stay up, or open the database, have in common."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from bot.config import load_config, load_secrets
from bot.errors import UserError
from bot.store.engine import Database
from bot.store.opening import has_database, open_database, sqlite_file


def start_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    logging.getLogger("bot").setLevel(logging.INFO)


def stop_on_signal() -> asyncio.Event:
    """An event that Ctrl+C or SIGTERM sets. A second signal ends the process at once."""
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()

    def on_signal(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        loop.call_soon_threadsafe(stop.set)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, on_signal)
    return stop


@asynccontextmanager
async def existing_database(config_path: Path | None) -> AsyncIterator[Database]:
    """Safe while the bot runs."""
    config = load_config(config_path)
    if not has_database(config):
        raise UserError(
            f"There is no database at {sqlite_file(config)}. Pass the bot's own --config."
        )
    async with open_database(config, load_secrets(config_path), create=False) as db:
        yield db
