"""X in the whole app: alone, and beside Discord."""

import asyncio

import pytest

from bot.app import start_app
from bot.config import Config
from bot.errors import UserError
from tests.fakes.x import FakeX
from tests.support import HATEFUL, ScriptedClassifier, eventually


@pytest.fixture
async def x():
    async with FakeX() as x:
        yield x


def settings(x, **more):
    return {"api_url": x.api_url, "keywords": ["people"], "mode": "enforce", **more}


async def test_x_runs_alone_and_its_fatal_refusal_ends_the_process(x, tmp_path):
    config = Config.model_validate({"data_dir": tmp_path, "x": settings(x), "web": {"port": 0}})
    async with start_app(config, x.secrets, classifier=ScriptedClassifier()) as app:
        await x.connected()
        x.reply(HATEFUL)
        await eventually(lambda: x.hidden)
        x.fail("stream", 402)
        x.drop()
        with pytest.raises(UserError, match="Add credit"):
            await asyncio.wait_for(app.run_until(asyncio.Event()), 30)


async def test_a_card_in_discord_has_the_link_but_no_text_and_can_unhide(idle_bot, fake, guild, x):
    await idle_bot.start(secrets=x.secrets, x=settings(x, discord_channel=guild.log.id))
    await idle_bot.set_up(guild)
    await x.connected()
    reply = x.reply(HATEFUL)
    [card] = await fake.until(lambda: [m for m in guild.log.bot_posts if "Hid the reply" in m.text])
    shown = repr((card.text, card.embeds, card.files))
    assert f"https://x.com/i/status/{reply.id}" in shown
    assert "dreadful" not in shown
    await fake.press(guild.moderator, card, "Not hate")
    await eventually(lambda: not x.hidden)


async def test_a_fault_on_x_is_told_in_discord_which_carries_on(idle_bot, fake, guild, x):
    await idle_bot.start(secrets=x.bearer, x=settings(x, discord_channel=guild.log.id))
    await idle_bot.set_up(guild)
    await x.connected()
    x.fail("stream", 401)
    x.drop()
    await fake.until(lambda: any("X has stopped" in post.text for post in guild.log.bot_posts))
    message = guild.general.post(guild.member, HATEFUL)
    await fake.until(lambda: message.deleted)


async def test_x_carries_on_when_discord_refuses_its_token(fake, x, tmp_path):
    discord = {"api_url": fake.api_url, "gateway_url": fake.gateway_url}
    config = Config.model_validate(
        {
            "data_dir": tmp_path,
            "discord": discord,
            "x": settings(x, discord_channel="1"),
            "web": {"port": 0},
        }
    )
    secrets = x.secrets | {"DISCORD_TOKEN": "wrong"}
    async with start_app(config, secrets, classifier=ScriptedClassifier()) as app:
        await eventually(lambda: any(task.done() for task in app.purposes))
        await x.connected()
        x.reply(HATEFUL)
        await eventually(lambda: x.hidden)
