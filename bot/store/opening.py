"""Open the database: bring its schema up to date, and check that the secret key is its own."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config as AlembicConfig
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, func, insert, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError, InvalidRequestError

from bot.config import Config, Secrets
from bot.errors import UserError
from bot.store.engine import Database
from bot.store.schema.core import key_check
from bot.store.vault import KEY_FILE, KEY_VARIABLE, Vault, key_file_key

DATABASE_FILE = "hatescreen.db"
MIGRATIONS = Path(__file__).parent.parent / "migrations"
_PROOF = "hatescreen"
# The URL may hold a password, so it is not repeated.
_BAD_URL = "database_url is not usable. Write sqlite:///FILE or postgresql://USER@HOST/NAME."


@asynccontextmanager
async def open_database(config: Config, secrets: Secrets) -> AsyncIterator[Database]:
    db = connect(config)
    try:
        try:
            config.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            await _prepare(db, config.data_dir, secrets.get(KEY_VARIABLE))
        # A driver answers an option in the URL that it does not know with TypeError.
        except (DBAPIError, OSError, TypeError, UnicodeError) as error:
            cause = " ".join(str(error.orig if isinstance(error, DBAPIError) else error).split())
            raise UserError(
                f"Cannot open the database: {cause}. Check data_dir ({config.data_dir}), "
                "database_url, their permissions and the free disk space."
            ) from error
        yield db
    finally:
        await db.close()


def has_database(config: Config) -> bool:
    file = sqlite_file(config)
    return file is None or file.exists()


def sqlite_file(config: Config) -> Path | None:
    url = _url(config)
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def _url(config: Config) -> URL:
    if config.database_url is None:
        return URL.create("sqlite", database=str(config.data_dir / DATABASE_FILE))
    try:
        return make_url(config.database_url)
    except (ArgumentError, ValueError) as error:
        raise UserError(_BAD_URL) from error


def connect(config: Config) -> Database:
    try:
        return Database(_url(config))
    except ModuleNotFoundError as error:
        raise UserError(f"database_url needs a driver: pip install {error.name}") from error
    except (ArgumentError, InvalidRequestError, TypeError, ValueError) as error:
        raise UserError(_BAD_URL) from error


async def _prepare(db: Database, data_dir: Path, key: str | None) -> None:
    async with db.write() as conn:
        await conn.run_sync(_migrate)
        is_new = not await conn.scalar(select(func.count()).select_from(key_check))
        key = key or key_file_key(data_dir, create=is_new)
        advice = f"Restore {KEY_VARIABLE} or {data_dir / KEY_FILE}, or use a new data_dir."
        if key is None:
            raise UserError(f"The database's secret key is missing. {advice}")
        db.unlock(Vault(key))
        if is_new:
            await conn.execute(insert(key_check).values(proof=_PROOF))
        elif not await conn.scalar(select(key_check.c.proof == _PROOF)):
            raise UserError(f"The secret key is not the one that this database has. {advice}")


def _migrate(connection: Connection) -> None:
    alembic = AlembicConfig(attributes={"connection": connection})
    alembic.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(alembic).walk_revisions()}
    current = MigrationContext.configure(connection).get_current_revision()
    if current is not None and current not in known:
        raise UserError("The database is from a newer release of hatescreen. Upgrade to open it.")
    command.upgrade(alembic, "head")
