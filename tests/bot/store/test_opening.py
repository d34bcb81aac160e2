import asyncio
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.errors import UserError
from bot.store.opening import open_database
from bot.store.schema import metadata
from bot.store.vault import KEY_FILE, KEY_VARIABLE
from tests.bot.harness import SECRETS, contents, write_config


async def visit(config, secrets):
    async with open_database(config, secrets):
        pass


async def test_the_migrations_make_the_schema(scratch_config):
    async with open_database(scratch_config, SECRETS) as db, db.read() as conn:
        found = await conn.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), metadata)
        )
    assert found == []


async def test_a_wrong_or_lost_key_is_refused_and_no_new_one_is_made(scratch_config):
    await visit(scratch_config, SECRETS)
    with pytest.raises(UserError, match="not the one"):
        await visit(scratch_config, {KEY_VARIABLE: "another-key-altogether"})
    with pytest.raises(UserError, match="missing"):
        await visit(scratch_config, {})
    assert not (scratch_config.data_dir / KEY_FILE).exists()
    await visit(scratch_config, SECRETS)


async def test_processes_that_start_together_migrate_once(scratch_config, tmp_path):
    machines = [write_config(tmp_path, scratch_config.database_url) for _ in range(4)]
    await asyncio.gather(*(visit(config, SECRETS) for config in machines))
    async with open_database(scratch_config, SECRETS) as db:
        assert len((await contents(db))["key_check"]) == 1


async def test_postgresql_makes_no_key_that_one_machine_alone_would_have(postgres_url, tmp_path):
    config = write_config(tmp_path, postgres_url)
    with pytest.raises(UserError, match="on every machine"):
        await visit(config, {})
    assert not list(config.data_dir.iterdir())
    await visit(config, SECRETS)


@pytest.mark.parametrize(
    ("user", "tail", "cause"),
    [
        ("nobody:opensesame", "", "nobody"),
        ("nobody:open@sesame", "", "not usable"),
        ("nobody:opensesame", "?colour=blue", "colour"),
        ("nobody:opensesame", "?sslmode=never", "sslmode"),
    ],
)
async def test_a_bad_url_is_explained_without_its_password(
    postgres_url, tmp_path, user, tail, cause
):
    url = f"postgres://{user}@{postgres_url.rpartition('@')[2]}{tail}"
    with pytest.raises(UserError, match=cause) as raised:
        await visit(write_config(tmp_path, url), SECRETS)
    assert "sesame" not in str(raised.value)


async def test_a_missing_driver_names_its_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "asyncpg", None)
    with pytest.raises(UserError, match=r'pip install "hatescreen\[postgres\]"'):
        await visit(write_config(tmp_path, "postgresql:///unused"), SECRETS)
