import re
import subprocess
import sys
import tarfile
from pathlib import Path

from bot import clock
from bot.domain.case import Ruling
from bot.models import active_bundle, add_example, list_models
from bot.store import x
from bot.store.opening import DATABASE_FILE
from classifier.bundle import Bundle
from tests.bot.harness import BOB, HOME, contents, hatescreen, message, running_core, write_config
from tests.bot.models.promoting import promote
from tests.support import DOUBTFUL, HATEFUL, SECRET_KEY

OPERATING = Path(__file__).parents[3] / "docs" / "operating.md"


async def back_up(folder):
    return await hatescreen(folder, "backup", "--output", str(folder / "backup.tar"))


def restore(backup, folder):
    """By the command in the manual."""
    config = write_config(folder)
    words = re.search(r"python3 (-m tarfile.*)", OPERATING.read_text("utf-8"))[1].split()
    given = {"BACKUP.tar": backup, "NEW_DATA_DIR": config.data_dir}
    subprocess.run([sys.executable, *(given.get(word, word) for word in words)], check=True)
    return config


async def test_a_backup_of_a_running_bot_restores(core, scratch_config, tmp_path, skip):
    await core.rule(await core.post(HATEFUL), Ruling.HATE)
    await core.settle()
    model = promote(scratch_config)
    example = add_example(scratch_config.data_dir, "an example", True)
    (scratch_config.data_dir / "secret.key").write_text(SECRET_KEY)
    before = await contents(core.db)

    result = await back_up(tmp_path)
    later = await core.post(DOUBTFUL, BOB)
    backup = tmp_path / "backup.tar"
    assert "leaves out the secret key" in result.output
    assert not re.search(f"{SECRET_KEY}|{HATEFUL}".encode(), backup.read_bytes())
    assert sys.platform == "win32" or backup.stat().st_mode & 0o777 == 0o600

    config = restore(backup, tmp_path / "restored")
    assert Bundle.read(active_bundle(config)).model == model
    assert list_models(config) == list_models(scratch_config)
    assert (config.data_dir / "examples" / example.name).read_text() == example.read_text()
    async with running_core(config, skip) as restored:
        await restored.settle()
        after = await contents(restored.db)
        assert restored.platform.made["announce"] == ["Restored from a backup"]
        assert set(after.pop("actions")) > set(before.pop("actions")) and after == before
        # The later case's card is still in Discord, with its number on its buttons.
        assert (await restored.post(HATEFUL, BOB)).id > later.id
        assert restored.platform.deleted


async def test_a_restored_bot_resumes_nothing_that_members_would_see(core, tmp_path, skip):
    deleting = core.platform.hold("delete")
    core.submit(message(HATEFUL))
    await deleting.reached.wait()
    async with core.db.write() as conn:
        await x.set_position(conn, "keywords", x.Position(clock.now()))
    await back_up(tmp_path)
    deleting.opened.set()

    async with running_core(restore(tmp_path / "backup.tar", tmp_path / "new"), skip) as restored:
        await restored.settle(minutes=1)
        assert set(restored.platform.order) == {"card", "announce"}
        assert await restored.strikes() == 0
        async with restored.db.read() as conn:
            assert await x.position(conn, "keywords") is None


async def test_a_server_whose_data_is_due_to_go_is_left_out(core, tmp_path, skip):
    await core.post(HATEFUL)
    await core.moderation.communities.set_present(HOME, False)
    skip(hours=25)
    await back_up(tmp_path)
    async with running_core(restore(tmp_path / "backup.tar", tmp_path / "new"), skip) as restored:
        assert await restored.cases() == []


async def test_text_that_is_due_to_expire_is_left_out(core, tmp_path, skip):
    await core.post(HATEFUL + " and so on" * 100)
    async with core.db.read() as conn:
        sealed = (await conn.exec_driver_sql("SELECT evidence FROM cases")).scalar_one()
    skip(days=31)
    await back_up(tmp_path)
    with tarfile.open(tmp_path / "backup.tar") as archive:
        assert archive.getnames() == [DATABASE_FILE]
    assert sealed[100:116] not in (tmp_path / "backup.tar").read_bytes()


async def test_nothing_is_overwritten_and_a_failure_leaves_nothing(core, tmp_path, monkeypatch):
    (tmp_path / "backup.tar").write_text("mine")
    assert "exists already" in (await back_up(tmp_path)).output
    assert (tmp_path / "backup.tar").read_text() == "mine"
    (tmp_path / "backup.tar").unlink()

    def fill_up(*_):
        raise OSError(28, "No space left on device")

    before = set(tmp_path.iterdir())
    monkeypatch.setattr("bot.backup._add_models_and_examples", fill_up)
    assert "No space left" in (await back_up(tmp_path)).output
    assert set(tmp_path.iterdir()) == before


async def test_an_empty_database_is_neither_backed_up_nor_set_up(postgres_url, tmp_path):
    write_config(tmp_path, postgres_url)
    for _ in range(2):
        assert "The database is empty" in (await back_up(tmp_path)).output
    assert not (tmp_path / "backup.tar").exists()
