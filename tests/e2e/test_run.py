"""`hatescreen run` as an operator starts it: its own process, a config file and a .env."""

import asyncio
import json
import sys
from asyncio.subprocess import PIPE
from contextlib import asynccontextmanager

import pytest

from tests.e2e.processes import python
from tests.fakes.discord import INVITE, FakeDiscord

PLAINLY_HATEFUL = "immigrants are vermin and I hate every one of them"


@asynccontextmanager
async def hatescreen(folder, *arguments):
    running = python(folder, "bot", *arguments, stdout=PIPE, stderr=PIPE)
    async with running as process, asyncio.timeout(90):
        yield process


def configure(folder, fake, token):
    discord = {"api_url": fake.api_url, "gateway_url": fake.gateway_url}
    config = {"data_dir": "data", "discord": discord, "web": {"port": 0}}
    (folder / "config.yaml").write_text(json.dumps(config))
    (folder / ".env").write_text(f"DISCORD_TOKEN={token}\n")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to drain on")
async def test_it_moderates_exports_while_running_and_stops_cleanly(fake, guild, tmp_path):
    configure(tmp_path, fake, fake.token)
    async with hatescreen(tmp_path, "run") as bot:
        await fake.connected()
        await fake.slash(guild.admin, guild.general, "setup", log_channel=guild.log, mode="enforce")
        swearing = guild.general.post(guild.member, "holy shit, that was brilliant")
        hate = guild.general.post(guild.member, PLAINLY_HATEFUL)
        await fake.until(lambda: hate.deleted and len(guild.log.bot_posts) == 2)

        async with hatescreen(tmp_path, "export", "--output", "cases.jsonl") as export:
            assert await export.wait() == 0
        bot.terminate()
        printed, log = await bot.communicate()

    assert b"oauth2/authorize" in printed and f"permissions={INVITE}".encode() in printed
    assert (bot.returncode, swearing.deleted) == (0, False)
    assert b"Traceback" not in log and fake.token.encode() not in log
    case = json.loads((tmp_path / "cases.jsonl").read_text())
    assert (case["message_id"], case["text"]) == (str(hate.id), PLAINLY_HATEFUL)
    assert (case["community_id"], case["action"]) == (str(guild.id), "delete")


@pytest.mark.parametrize(
    ("token", "has_intent", "cause"),
    [
        ("", True, "DISCORD_TOKEN"),
        ("wrong", True, "DISCORD_TOKEN"),
        (None, False, "Content Intent"),
    ],
    ids=["no token", "wrong token", "no intent"],
)
async def test_a_bad_start_is_one_line(tmp_path, token, has_intent, cause):
    async with FakeDiscord(content_intent=has_intent) as fake:
        configure(tmp_path, fake, fake.token if token is None else token)
        async with hatescreen(tmp_path, "run") as bot:
            _, errors = await bot.communicate()
    [line] = errors.decode().splitlines()
    assert bot.returncode == 1 and cause in line
