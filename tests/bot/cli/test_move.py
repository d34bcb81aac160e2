import pytest

from bot.domain.case import Ruling
from bot.store import copying
from bot.store.opening import DATABASE_FILE
from tests.bot.harness import (
    BOB,
    ELSEWHERE,
    contents,
    hatescreen,
    message,
    running_core,
    write_config,
)
from tests.support import DOUBTFUL, HATEFUL


@pytest.fixture
async def stored(tmp_path, skip, monkeypatch):
    """What a stopped SQLite install holds. Case 13, its newest, has been deleted."""
    monkeypatch.setattr(copying, "_BATCH", 5)
    async with running_core(write_config(tmp_path), skip) as core:
        await core.configure(mode="enforce", log_channel="99")
        await core.configure(ELSEWHERE)
        core.submit(*(message(HATEFUL + "\0") for _ in range(11)))
        await core.rule(await core.post(DOUBTFUL, BOB), Ruling.HATE)
        await core.post(HATEFUL, community=ELSEWHERE)
        await core.moderation.communities.set_present(ELSEWHERE, False)
        await core.settle(hours=25)
        await core.moderation.communities.delete_departed()
        return await contents(core.db)


async def test_a_move_loses_nothing_and_the_bot_carries_on(postgres_url, stored, tmp_path, skip):
    source = tmp_path / "data" / DATABASE_FILE
    before = source.read_bytes()
    assert "with 12 cases" in (await hatescreen(tmp_path, "move", "--to", postgres_url)).output
    assert "not empty" in (await hatescreen(tmp_path, "move", "--to", postgres_url)).output
    assert source.read_bytes() == before
    async with running_core(write_config(tmp_path, postgres_url), skip) as core:
        assert await contents(core.db) == stored
        case = await core.post(HATEFUL, BOB)
        await core.rule(case, Ruling.NOT_HATE)
        assert (case.id, case.removed) == (14, True)


async def test_a_move_that_fails_can_be_made_again(postgres_url, stored, tmp_path, monkeypatch):
    async def fail(*_):
        raise ConnectionResetError("connection lost")

    with monkeypatch.context() as patch:
        patch.setattr(copying, "_last_number", fail)
        failed = await hatescreen(tmp_path, "move", "--to", postgres_url)
    assert "Nothing was moved" in failed.output and "connection lost" in failed.output
    assert (await hatescreen(tmp_path, "move", "--to", postgres_url)).exit_code == 0


async def test_a_running_bot_s_database_is_not_moved(postgres_url, tmp_path, skip):
    async with running_core(write_config(tmp_path), skip):
        result = await hatescreen(tmp_path, "move", "--to", postgres_url)
    assert (result.exit_code, "Stop the bot first" in result.output) == (1, True)
