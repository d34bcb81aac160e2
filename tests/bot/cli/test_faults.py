"""Each fault gets a clear message and does no damage, and all is well once its cause has gone."""

import asyncio
from contextlib import asynccontextmanager, contextmanager
from datetime import timedelta

import pytest
from sqlalchemy import make_url

from bot.errors import UserError
from bot.models import active_bundle, add_example
from bot.moderation import pipeline
from bot.store import engine, leases
from bot.store.opening import DATABASE_FILE, connect, open_database
from bot.store.vault import KEY_FILE, KEY_VARIABLE, key_file_key
from tests.bot.harness import ONLY_SQLITE, SECRETS, contents, hatescreen, message, write_config
from tests.bot.models.promoting import promote
from tests.support import HATEFUL, eventually

ERASE = ("erase", "--platform", "discord", "--member", "1")


@pytest.fixture(autouse=True)
def impatient(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(engine, "LOCK_WAIT_SECONDS", 0.2)
    monkeypatch.setattr(pipeline, "_DATABASE_RETRY_SECONDS", 0.05)
    # `run` would keep the log's handlers, and needs a reason to start.
    monkeypatch.setattr("bot.cli.run.start_logging", lambda: None)
    monkeypatch.setenv("HATESCREEN_API_KEY", "a-key-for-the-api")


EVERY_COMMAND = [
    ("run",),
    ("doctor",),
    ("dashboard",),
    ("export", "--output", "out.csv"),
    ERASE,
    ("backup",),
]


async def assert_refused(folder, commands, cause, secrets=SECRETS):
    before = set(folder.iterdir())
    for command in commands:
        result = await hatescreen(folder, *command, secrets=secrets)
        assert isinstance(result.exception, SystemExit), (command, result.exception)
        assert result.exit_code == 1 and cause in result.output, (command, result.output)
    assert set(folder.iterdir()) == before


async def assert_waits_out(fault, core, caplog):
    async with fault:
        core.submit(message(HATEFUL))
        await eventually(lambda: "Messages are waiting" in caplog.text)
        assert not core.platform.deleted
    await core.settle()
    assert len(core.platform.deleted) == len(await core.cases()) == await core.strikes() == 1
    assert not [record for record in caplog.records if record.exc_info]


@contextmanager
def full_disk():
    """No file of this process can be written to."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@ONLY_SQLITE
async def test_a_full_disk(core, scratch_config, tmp_path, caplog):
    model = promote(scratch_config)
    examples = add_example(scratch_config.data_dir, "kept", True)
    before = examples.read_bytes()

    @asynccontextmanager
    async def fault():
        with full_disk():
            writers = [("dashboard",), ("backup",), ("export", "--output", "out.csv")]
            await assert_refused(tmp_path, [*writers, ("models", "rollback")], "Error: ")
            with pytest.raises(UserError, match="free disk space"):
                add_example(scratch_config.data_dir, "lost", True)
            yield

    await assert_waits_out(fault(), core, caplog)
    assert (active_bundle(scratch_config).name, examples.read_bytes()) == (model, before)
    async with core.db.read() as conn:
        assert (await conn.exec_driver_sql("PRAGMA integrity_check")).scalar() == "ok"


async def test_a_first_start_on_a_full_disk_leaves_no_half_made_key(tmp_path):
    config, no_key = write_config(tmp_path), {KEY_VARIABLE: None}
    config.data_dir.mkdir()
    with full_disk():
        await assert_refused(tmp_path, [("init",)], "Cannot write", no_key)
        with pytest.raises(UserError, match="free disk space"):
            async with open_database(config, {}):
                pass
        with pytest.raises(OSError, match="too large"):
            key_file_key(config.data_dir, create=True)
    async with open_database(config, {}):
        assert (config.data_dir / KEY_FILE).read_text()


async def test_a_locked_database(core, scratch_config, tmp_path, caplog):
    @asynccontextmanager
    async def fault():
        async with connect(scratch_config, SECRETS) as other, other.write():
            await assert_refused(tmp_path, [ERASE, ("dashboard",)], "has it locked")
            yield

    await assert_waits_out(fault(), core, caplog)


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
async def test_a_server_that_goes_away(core, database_url, psql, tmp_path, caplog, monkeypatch):
    name = make_url(database_url).database
    monkeypatch.setattr(leases, "RENEW_SECONDS", 0.05)
    monkeypatch.setattr(leases, "LEASE", timedelta(seconds=1))

    @asynccontextmanager
    async def fault():
        started = asyncio.Event()

        async def work():
            started.set()
            await asyncio.Future()

        leased = asyncio.create_task(leases.run_alone(core.db, "work", work))
        await started.wait()
        psql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        psql(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'")
        await assert_refused(tmp_path, EVERY_COMMAND, "not currently accepting connections")
        await leased  # Or another machine would run it too.
        yield
        psql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")

    await assert_waits_out(fault(), core, caplog)


async def test_a_lost_key(core, tmp_path):
    await core.post(HATEFUL)
    before = await contents(core.db)
    await assert_refused(tmp_path, EVERY_COMMAND, "key is missing", {KEY_VARIABLE: None})
    await assert_refused(tmp_path, [ERASE], "not the one", {KEY_VARIABLE: "another-key-altogether"})
    assert await contents(core.db) == before and not (tmp_path / "data" / KEY_FILE).exists()
    await hatescreen(tmp_path, "export", "--output", "out.csv")
    assert HATEFUL in (tmp_path / "out.csv").read_text("utf-8")


async def test_a_database_from_a_newer_release(scratch_config, tmp_path):
    async def state():
        if scratch_config.database_url is None:
            return (scratch_config.data_dir / DATABASE_FILE).read_bytes()
        async with connect(scratch_config, SECRETS) as db, db.read() as conn:
            return list(await conn.exec_driver_sql("SELECT xmin::text, * FROM alembic_version"))

    async with open_database(scratch_config, SECRETS) as db, db.write() as conn:
        await conn.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    before = await state()
    await assert_refused(tmp_path, EVERY_COMMAND, "newer release")
    assert await state() == before


async def test_a_damaged_promoted_bundle(tmp_path):
    config = write_config(tmp_path)
    promote(config)
    heads = active_bundle(config) / "heads.npz"
    heads.write_bytes(heads.read_bytes()[:-1])
    (tmp_path / "in.txt").write_text("hello")
    commands = [("run",), ("doctor",), ("check", "hello"), ("scan", "in.txt"), ("demo",)]
    await assert_refused(tmp_path, commands, "heads.npz is damaged")
    await hatescreen(tmp_path, "models", "rollback")
    assert (await hatescreen(tmp_path, "check", "hello")).exit_code == 0
