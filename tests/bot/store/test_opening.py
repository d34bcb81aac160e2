import io
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.config import Config as AlembicConfig
from alembic.migration import MigrationContext
from alembic.operations import Operations
from alembic.script import ScriptDirectory

from bot.errors import UserError
from bot.store.opening import DATABASE_FILE, open_database
from bot.store.schema import metadata
from bot.store.vault import KEY_FILE, KEY_VARIABLE
from tests.bot.harness import SECRETS


async def visit(config, secrets):
    async with open_database(config, secrets):
        pass


async def test_the_migrations_make_the_schema(scratch_config):
    async with open_database(scratch_config, SECRETS) as db, db.read() as conn:
        found = await conn.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), metadata)
        )
    assert found == []


def test_the_migrations_compile_for_postgresql():
    config, sql = AlembicConfig(), io.StringIO()
    config.set_main_option("script_location", "bot:migrations")
    options = {"as_sql": True, "output_buffer": sql}
    with Operations.context(MigrationContext.configure(dialect_name="postgresql", opts=options)):
        for script in reversed(list(ScriptDirectory.from_config(config).walk_revisions())):
            script.module.upgrade()
    assert [name for name in metadata.tables if f"TABLE {name} (" not in sql.getvalue()] == []


async def test_a_wrong_or_lost_key_is_refused_and_no_new_one_is_made(scratch_config):
    await visit(scratch_config, SECRETS)
    with pytest.raises(UserError, match="not the one"):
        await visit(scratch_config, {KEY_VARIABLE: "another-key-altogether"})
    with pytest.raises(UserError, match="missing"):
        await visit(scratch_config, {})
    assert not (scratch_config.data_dir / KEY_FILE).exists()
    await visit(scratch_config, SECRETS)


async def test_a_newer_database_is_refused_untouched(scratch_config):
    await visit(scratch_config, {})
    path = scratch_config.data_dir / DATABASE_FILE
    with closing(sqlite3.connect(path)) as conn, conn:
        conn.execute("UPDATE alembic_version SET version_num = '9999'")
    before = path.read_bytes()
    with pytest.raises(UserError, match="newer release"):
        await visit(scratch_config, {})
    assert path.read_bytes() == before
