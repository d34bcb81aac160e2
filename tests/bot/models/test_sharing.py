"""Two machines, with a database in common and no disk."""

import asyncio
import shutil
from types import SimpleNamespace

import pytest

from bot.errors import UserError
from bot.jobs import retraining
from bot.models import State, active_bundle, add_example, rollback
from bot.models.examples import example_files
from bot.models.history import history_file, read_history, shipped_model
from bot.models.registry import take_out
from bot.models.sharing import sync
from bot.store import shared_files
from bot.store.opening import open_database
from classifier.bundle import SHIPPED, Bundle
from tests.bot.harness import SECRETS, hatescreen, write_config
from tests.bot.models.promoting import promote
from tests.support import eventually


@pytest.fixture
async def fleet(postgres_url, tmp_path):
    here, there = (write_config(tmp_path / name, postgres_url) for name in ("here", "there"))
    async with open_database(here, SECRETS) as db:

        async def settle():
            for config in (here, there, here):
                await sync(db, config)

        yield SimpleNamespace(db=db, here=here, there=there, settle=settle)


def examples(config):
    return {path.name: path.read_text() for path in example_files(config.data_dir)}


async def test_a_running_bot_follows_another_machine_s_promotion_and_rollback(fleet, monkeypatch):
    monkeypatch.setattr(retraining, "POLL_SECONDS", 0.05)
    judge = SimpleNamespace(classifier=SimpleNamespace(model=shipped_model()))
    following = asyncio.create_task(retraining.follow_active_model(fleet.db, fleet.there, judge))
    model = promote(fleet.here, servable=True)
    await sync(fleet.db, fleet.here)
    await eventually(lambda: judge.classifier.model == model)
    await hatescreen(fleet.here.data_dir.parent, "models", "rollback")
    await eventually(lambda: judge.classifier.model == shipped_model())
    following.cancel()
    await asyncio.wait([following])


async def test_a_withdrawn_model_is_deleted_everywhere(fleet):
    model = promote(fleet.here)
    await fleet.settle()
    take_out(fleet.there, read_history(fleet.there.data_dir).runs, State.WITHDRAWN)
    await fleet.settle()
    assert not (fleet.here.data_dir / "models" / model).exists()
    async with fleet.db.read() as conn:
        assert await shared_files.get(conn, f"bundle:{model}") is None


async def test_changes_made_on_both_at_once_are_all_kept(fleet):
    first = promote(fleet.here)
    add_example(fleet.here.data_dir, "an early one", False)
    await fleet.settle()
    rollback(fleet.here)
    second = promote(fleet.there)
    add_example(fleet.here.data_dir, "from here", True)
    add_example(fleet.there.data_dir, "from over there", True)
    await fleet.settle()
    for config in (fleet.here, fleet.there):
        states = {run.model: run.state for run in read_history(config.data_dir).runs}
        assert states == {first: State.ROLLED_BACK, second: State.PROMOTED}
        assert Bundle.read(active_bundle(config)).model == second
        assert all(text in str(examples(config)) for text in ("from here", "from over there"))


async def test_a_deletion_spreads_but_a_lost_disk_or_an_empty_database_deletes_nothing(fleet):
    written = add_example(fleet.here.data_dir, "one", True)
    written.with_name("more.csv").write_text("text,label\ntwo,0\n")
    model = promote(fleet.here)
    await fleet.settle()
    written.unlink()
    shutil.rmtree(fleet.there.data_dir)
    await fleet.settle()
    async with fleet.db.write() as conn:
        await conn.exec_driver_sql("DELETE FROM shared_files")
    await fleet.settle()
    for config in (fleet.here, fleet.there):
        assert (list(examples(config)), active_bundle(config).name) == (["more.csv"], model)


async def test_damage_stays_on_its_machine_and_is_mended_from_the_database(fleet):
    model = promote(fleet.here)
    await fleet.settle()
    (active_bundle(fleet.here) / "heads.npz").write_text("damaged")
    history_file(fleet.here.data_dir).write_text("damaged")
    with pytest.raises(UserError, match="is damaged"):
        await fleet.settle()
    shutil.rmtree(fleet.here.data_dir / "models")
    assert active_bundle(fleet.here) == SHIPPED
    await fleet.settle()
    assert {Bundle.read(active_bundle(c)).model for c in (fleet.here, fleet.there)} == {model}
