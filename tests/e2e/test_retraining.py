"""The scheduler retrains while messages flow, and an erasure reaches what was learnt."""

import asyncio
import json
from itertools import count

import pytest

from bot.app import start_app
from bot.config import load_config
from bot.jobs import retraining
from bot.models import active_bundle, list_models
from bot.models.history import shipped_model
from bot.models.messages import reviewed_messages, withdraw_tainted
from bot.store import cases
from bot.store.cases import CaseFilter
from tests.bot.models.promoting import promote
from tests.support import DOUBTFUL, eventually
from tests.training.refit import coded

PLAINLY_HATEFUL = "immigrants are vermin and I hate every one of them"
CODED = "vorlats ruin every street they move into"


@pytest.mark.usefixtures("idle_bot")
async def test_it_retrains_promotes_and_swaps_while_messages_flow(
    fake, guild, tmp_path, monkeypatch
):
    monkeypatch.setattr(retraining, "POLL_SECONDS", 0.1)
    # At its usual priority it would wait for everything else on a busy machine.
    monkeypatch.setattr(retraining, "NICENESS", 0)
    settings = {
        "data_dir": "data",
        "discord": {"api_url": fake.api_url, "gateway_url": fake.gateway_url},
        "web": {"port": 0},
        "training": {"every_hours": 2 / 3600},
    }
    (path := tmp_path / "config.yaml").write_text(json.dumps(settings))
    config = load_config(path)
    coded.save(config.data_dir / "examples/coded.csv", coded.lessons("vorlats", 80))

    async with start_app(config, {"DISCORD_TOKEN": fake.token}, path) as app:
        await fake.connected()
        await app.discord.wait_until_ready()
        await fake.slash(guild.admin, guild.general, "setup", log_channel=guild.log, mode="watch")

        async def case_of(text):
            message = guild.general.post(guild.add_member(f"member{len(found)}"), text)

            async def stored():
                async with app.moderation.db.read() as conn:
                    newest = await cases.search(conn, CaseFilter(), limit=1)
                return next((case for case in newest if case.message_id == str(message.id)), None)

            return await eventually(stored)

        found = []
        async with asyncio.timeout(240):
            for number in count():
                found.append(await case_of(f"{PLAINLY_HATEFUL} {number}"))
                if found[-1].model != shipped_model():
                    break
                await asyncio.sleep(0.3)  # The pace of the traffic.
        learnt = await case_of(CODED)

    assert found[0].model == shipped_model()
    assert learnt.model == found[-1].model == active_bundle(config).name


async def test_reviewed_messages_join_only_with_permission(bot, fake, guild):
    await review(bot, fake, guild)
    assert await reviewed_messages(bot.config, bot.secrets) == []
    [(key, text, hate)] = await reviewed_messages(permitted(bot), bot.secrets)
    assert (text, hate) == (DOUBTFUL, True)

    promote(bot.config, {key})
    assert not await withdraw_tainted(permitted(bot), bot.secrets)
    assert await withdraw_tainted(bot.config, bot.secrets)


@pytest.mark.parametrize("how", ["erased", "expired", "expired, then asked"])
async def test_what_was_learnt_goes_with_the_message(bot, fake, guild, skip_ahead, how):
    message = await review(bot, fake, guild)
    config = permitted(bot)
    [(key, *_)] = await reviewed_messages(config, bot.secrets)
    skip_ahead(days=config.retention_days, hours=-1)
    clean, tainted = promote(config, {"other"}), promote(config, {"other", key})

    if how != "erased":
        skip_ahead(hours=2)
        await bot.moderation.privacy.expire()
        assert not await withdraw_tainted(config, bot.secrets)
    if how == "expired":
        skip_ahead(days=1)
    elif how == "erased":
        await bot.moderation.privacy.erase_member("discord", str(guild.member.id), None)
    else:
        await bot.moderation.privacy.erase_message("discord", str(message.id))

    assert await withdraw_tainted(config, bot.secrets)
    assert active_bundle(config).name == clean
    assert not (config.data_dir / "models" / tainted).exists()
    assert list_models(config)[0].status == "withdrawn"
    assert await reviewed_messages(config, bot.secrets) == []


async def review(bot, fake, guild):
    await bot.set_up(guild)
    message = guild.general.post(guild.member, DOUBTFUL)
    guild.general.post(guild.add_member("unreviewed"), f"{DOUBTFUL} too")
    await bot.settle()
    card = next(card for card in guild.log.bot_posts if message.link in card.text)
    await fake.press(guild.moderator, card, "Hate")
    await bot.settle()
    return message


def permitted(bot):
    training = bot.config.training.model_copy(update={"use_platform_messages": True})
    return bot.config.model_copy(update={"training": training})
