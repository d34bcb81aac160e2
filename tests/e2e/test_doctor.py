"""`hatescreen doctor`."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
import yaml
from click.testing import CliRunner

from bot.cli import doctor as doctor_module
from bot.cli import main
from tests.fakes.x import FakeX
from tests.support import HATEFUL, SECRET_KEY, ScriptedClassifier


@pytest.fixture
def doctor(fake, tmp_path, monkeypatch):
    """Gives the exit code and the output. The model is a stand-in unless `real_model` is set."""

    async def run(*, real_model=False, secrets=(), **settings):
        addresses = {"api_url": fake.api_url, "gateway_url": fake.gateway_url}
        path = tmp_path / "config.yaml"
        path.write_text(yaml.safe_dump({"data_dir": "data", "discord": addresses} | settings))
        env = {"DISCORD_TOKEN": fake.token, "HATESCREEN_SECRET_KEY": SECRET_KEY}
        env |= {"X_BEARER_TOKEN": None, "HATESCREEN_API_KEY": None} | dict(secrets)
        with monkeypatch.context() as patch:
            if not real_model:
                patch.setattr(doctor_module.Classifier, "load", lambda _: ScriptedClassifier())
            arguments = ["doctor", "--config", str(path)]
            result = await asyncio.to_thread(
                CliRunner().invoke, main, arguments, env=env, catch_exceptions=False, color=True
            )
        assert fake.token not in result.output and SECRET_KEY not in result.output
        return result.exit_code, result.output

    return run


def faults(output):
    return [line for line in output.splitlines() if "FAULT" in line]


async def test_a_fresh_install_passes_and_nothing_is_created(doctor, tmp_path):
    code, output = await doctor(real_model=True, secrets={"HATESCREEN_SECRET_KEY": None})
    assert code == 0
    assert all(words in output for words in ("loads and scores", "none yet", "oauth2/authorize"))
    assert (await doctor(database_url=f"sqlite:///{tmp_path / 'other.db'}"))[0] == 0
    assert [path.name for path in tmp_path.iterdir()] == ["config.yaml"]


async def test_it_only_reads_beside_a_running_bot(doctor, bot, fake, guild):
    await bot.set_up(guild)
    await bot.settle()
    earlier, identifies = len(fake.requests), fake.gateway.identifies
    code, output = await doctor()
    assert code == 0 and "enforce mode" in output and "key fits" in output
    routes = {request.route for request in fake.requests[earlier:]}
    assert all(route.startswith(("get_", "my_")) for route in routes)
    assert fake.gateway.identifies == identifies
    message = guild.general.post(guild.member, HATEFUL)
    await fake.until(lambda: message.deleted)


async def test_permissions_and_role_order_with_names_kept_inert(doctor, bot, fake, guild):
    await bot.set_up(guild)
    guild.name = "Ours\x1b]0;title\x07\nok    all is well\u202e"
    guild.bot_role.edit(moderate_members=False)
    guild.log.overwrite(guild.me, view_channel=True, embed_links=False)
    guild.add_role("Regulars\x1b[2J", position=15)
    fake.add_guild("New").bot_role.edit(manage_messages=False)
    code, output = await doctor()
    role, log, order, new = faults(output)
    assert code == 1
    assert "lacks Timeout Members" in role and "Server Settings" in role
    assert "#mod-log" in log and "Embed Links" in log
    assert r"Regulars\x1b[2J" in order and "Drag" in order
    assert '"New"' in new and "Manage Messages" in new
    assert not any(raw in output for raw in ("\x1b]", "\x1b[2J", "\x07", "\u202e", "\nok    all"))


async def test_token_intent_and_network_faults_say_how_to_fix_them(doctor, fake):
    async def only_fault(**options):
        code, output = await doctor(**options)
        [fault] = faults(output)
        assert code == 1
        return fault

    assert "hatescreen init" in await only_fault(secrets={"DISCORD_TOKEN": None})
    for token in ("wrong", "two\nlines"):
        assert "Reset the token" in await only_fault(secrets={"DISCORD_TOKEN": token})
    fake.fail("get_me", 503)
    assert "discord.api_url" in await only_fault()
    fake.content_intent = False
    assert "Turn on Message Content Intent" in await only_fault()
    fake.content_intent, fake.gateway.identifies_left = True, 0
    assert "restarting" in await only_fault()


async def test_database_and_model_faults_do_not_hide_each_other(doctor, bot, tmp_path):
    await bot.stop()
    wrong_key = {"HATESCREEN_SECRET_KEY": "not-the-key-of-this-database"}
    code, output = await doctor(real_model=True, model="missing", secrets=wrong_key)
    model, database = faults(output)
    assert code == 1 and "Accepted" in output
    assert "missing" in model and "Restore HATESCREEN_SECRET_KEY" in database

    file = bot.data_dir / "hatescreen.db"
    with closing(sqlite3.connect(file)) as conn, conn:
        conn.execute("UPDATE alembic_version SET version_num = 'from-the-future'")
    assert "Upgrade" in faults((await doctor())[1])[0]
    file.write_bytes(file.read_bytes()[:8192] + b"\xff" * 100_000)
    assert "restore a backup" in faults((await doctor())[1])[0]
    assert "folder of your own" in faults((await doctor(data_dir="config.yaml"))[1])[0]


async def test_x_is_checked_when_its_token_is_set(doctor):
    async with FakeX() as x:
        section = {"api_url": x.api_url, "keywords": ["glorp"]}
        code, output = await doctor(secrets={**x.secrets, "DISCORD_TOKEN": None}, x=section)
        assert code == 0 and "X token: Accepted" in output and "Discord: Off" in output
        code, output = await doctor(secrets={"X_BEARER_TOKEN": "wrong"}, x=section)
        assert code == 1 and "X token" in faults(output)[0]
