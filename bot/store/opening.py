"""Open the database: bring its schema up to date, and check that the secret key is its own."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, func, insert, inspect, make_url, select, text
from sqlalchemy.exc import ArgumentError, DBAPIError, InvalidRequestError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.config import Config, Secrets
from bot.errors import UserError
from bot.store.engine import Database, Unavailable, cause_of
from bot.store.schema.core import key_check
from bot.store.vault import KEY_FILE, KEY_VARIABLE, Vault, key_file_key

DATABASE_FILE = "hatescreen.db"
PASSWORD_VARIABLE = "PGPASSWORD"
_MIGRATIONS = Path(__file__).parent.parent / "migrations"
_PROOF = "hatescreen"
# The URL may hold a password, so it is not repeated.
_BAD_URL = (
    "The database's URL is not usable. Write sqlite:///FILE or postgresql://USER@HOST/NAME, "
    f"and put any password in {PASSWORD_VARIABLE}."
)


@asynccontextmanager
async def open_database(
    config: Config, secrets: Secrets, *, create: bool = True
) -> AsyncIterator[Database]:
    async with connect(config, secrets) as db:
        with explaining_setup(config):
            config.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            async with db.read() as conn:
                is_ready = await conn.run_sync(is_up_to_date)
                if not create and await conn.run_sync(stored_revision) is None:
                    raise UserError(
                        "The database is empty: no bot has run on it. Check database_url, and "
                        "pass the bot's own --config."
                    )
            async with db.read() if is_ready else db.write() as conn:
                if not is_ready:
                    await conn.run_sync(migrate)
                await _unlock(db, conn, config.data_dir, secrets.get(KEY_VARIABLE))
        yield db


@asynccontextmanager
async def connect(config: Config, secrets: Secrets) -> AsyncIterator[Database]:
    """As it is, and still locked."""
    url = _url(config)
    if url.get_backend_name() != "sqlite" and url.password is None:
        url = url.set(password=secrets.get(PASSWORD_VARIABLE))
    try:
        db = Database(url)
    except ModuleNotFoundError as error:
        raise UserError('PostgreSQL needs a driver: pip install "hatescreen[postgres]"') from error
    except (ArgumentError, InvalidRequestError, TypeError, ValueError) as error:
        raise UserError(_BAD_URL) from error
    try:
        yield db
    finally:
        await db.close()


@contextmanager
def explaining_setup(config: Config, advice: str | None = None) -> Iterator[None]:
    """At the first use, a fault is as likely to be in the settings as in the database."""
    try:
        yield
    # A driver answers an option in the URL that it does not know with TypeError.
    except (Unavailable, DBAPIError, OSError, OverflowError, TypeError, UnicodeError) as error:
        cause = error.__cause__ if isinstance(error, Unavailable) else error
        advice = advice or (
            f"Check data_dir ({config.data_dir}), database_url, their permissions and the free "
            "disk space. If it is damaged, stop the bot and restore a backup."
        )
        raise Unavailable(f"Cannot open the database: {cause_of(cause)}. {advice}") from error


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
        url = make_url(config.database_url)
    except (ArgumentError, ValueError) as error:
        raise UserError(_BAD_URL) from error
    # An unescaped @ leaves part of the password in the host, which errors would repeat.
    if url.get_backend_name() not in ("sqlite", "postgresql", "postgres") or "@" in str(url.host):
        raise UserError(_BAD_URL)
    return url


async def _unlock(db: Database, conn: AsyncConnection, data_dir: Path, key: str | None) -> None:
    is_new = not await conn.scalar(select(func.count()).select_from(key_check))
    # A key made on one machine would be unknown to the others, and be lost with it.
    key = key or key_file_key(data_dir, create=is_new and not db.is_shared)
    if key is None and is_new:
        raise UserError(
            f"PostgreSQL needs {KEY_VARIABLE}. Set it to one long random value on every machine."
        )
    advice = f"Restore {KEY_VARIABLE} or {data_dir / KEY_FILE}, or start a new database."
    if key is None:
        raise UserError(f"The database's secret key is missing. {advice}")
    db.unlock(Vault(key))
    if is_new:
        await conn.execute(insert(key_check).values(proof=_PROOF))
    elif not await conn.scalar(select(key_check.c.proof == _PROOF)):
        raise UserError(f"The secret key is not the one that this database has. {advice}")


def stored_revision(connection: Connection) -> str | None:
    """None if the database is new. One from a newer release is refused."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision not in (None, *_revisions()):
        raise UserError("The database is from a newer release of hatescreen. Upgrade to open it.")
    return revision


def is_up_to_date(connection: Connection) -> bool:
    return stored_revision(connection) == max(_revisions())


def _revisions() -> list[str]:
    """Each file's name starts with its number."""
    return [path.name[:4] for path in _MIGRATIONS.glob("versions/[0-9]*.py")]


def migrate(connection: Connection) -> None:
    # Large, and most starts have nothing to migrate.
    from alembic import command, config

    stored_revision(connection)  # A newer release may have had the lock first.
    alembic = config.Config(attributes={"connection": connection})
    alembic.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    command.upgrade(alembic, "head")
