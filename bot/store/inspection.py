"""Look at the database without creating or upgrading it: an older release may be running on it."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from bot.config import Config, Secrets
from bot.errors import UserError
from bot.store.engine import Database
from bot.store.opening import MIGRATIONS, connect, open_database, sqlite_file
from bot.store.vault import KEY_VARIABLE, Vault

_RESTORE = "Stop the bot and restore a backup, or use a new data_dir."


@asynccontextmanager
async def inspect_database(
    config: Config, secrets: Secrets
) -> AsyncIterator[tuple[Database | None, str]]:
    """The database, if it is ready to be read, and its state in words. A fault is a UserError."""
    if key := secrets.get(KEY_VARIABLE):
        Vault(key)  # Refuses a weak one.
    revision = await _stored_revision(config)
    scripts = ScriptDirectory(str(MIGRATIONS))
    if revision is None:
        yield None, "There is none yet. `hatescreen run` will create it."
    elif any(each.revision == revision and not each.is_head for each in scripts.walk_revisions()):
        yield None, "It is from an older release. `hatescreen run` will upgrade it."
    else:
        async with open_database(config, secrets) as db:
            yield db, "It is sound and up to date, and the secret key fits."


async def _stored_revision(config: Config) -> str | None:
    db = connect(config)
    try:
        _require_writable(config.data_dir)
        if (file := sqlite_file(config)) and not file.exists():
            if config.database_url and not os.access(file.parent, os.W_OK):
                raise UserError(f"Cannot write in {file.parent}. Create it, or mend database_url.")
            return None
        async with db.read() as conn:
            if file and await conn.scalar(text("PRAGMA quick_check(1)")) != "ok":
                raise UserError(f"{file} is damaged. {_RESTORE}")
            return await conn.run_sync(
                lambda c: MigrationContext.configure(c).get_current_revision()
            )
    except (DBAPIError, OSError) as error:
        cause = " ".join(str(error.orig if isinstance(error, DBAPIError) else error).split())
        raise UserError(
            f"Cannot read it: {cause}. Check data_dir, database_url and their permissions. "
            f"If it is damaged: {_RESTORE}"
        ) from error
    finally:
        await db.close()


def _require_writable(data_dir: Path) -> None:
    nearest = next((each for each in (data_dir, *data_dir.parents) if each.exists()), data_dir)
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise UserError(f"Cannot write in {nearest}. Set data_dir to a folder of your own.")
