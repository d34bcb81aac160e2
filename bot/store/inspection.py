"""Look at the database without creating or upgrading it: an older release may be running on it."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from sqlalchemy import text

from bot.config import Config, Secrets
from bot.errors import UserError
from bot.store import opening
from bot.store.engine import Database
from bot.store.vault import KEY_VARIABLE, Vault

_NONE_YET = "There is none yet. `hatescreen run` will create it."


@asynccontextmanager
async def inspect_database(
    config: Config, secrets: Secrets
) -> AsyncIterator[tuple[Database | None, str]]:
    """The database, if it is ready to be read, and its state in words. A fault is a UserError."""
    if key := secrets.get(KEY_VARIABLE):
        Vault(key)  # Refuses a weak one.
    with opening.explaining_setup(config):
        reason = await _why_not_ready(config, secrets)
    if reason:
        yield None, reason
    else:
        async with opening.open_database(config, secrets) as db:
            yield db, "It is sound and up to date, and the secret key fits."


async def _why_not_ready(config: Config, secrets: Secrets) -> str | None:
    _require_writable(config.data_dir)
    if (file := opening.sqlite_file(config)) and not file.exists():
        if config.database_url and not os.access(file.parent, os.W_OK):
            raise UserError(f"Cannot write in {file.parent}. Create it, or mend database_url.")
        return _NONE_YET
    async with opening.connect(config, secrets) as db, db.read() as conn:
        if file and await conn.scalar(text("PRAGMA quick_check(1)")) != "ok":
            raise UserError(
                f"{file} is damaged. Stop the bot and restore a backup, or use a new data_dir."
            )
        if await conn.run_sync(opening.stored_revision) is None:
            return _NONE_YET
        if not await conn.run_sync(opening.is_up_to_date):
            return "It is from an older release. `hatescreen run` will upgrade it."
    return None


def _require_writable(data_dir: Path) -> None:
    nearest = next((each for each in (data_dir, *data_dir.parents) if each.exists()), data_dir)
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise UserError(f"Cannot write in {nearest}. Set data_dir to a folder of your own.")
