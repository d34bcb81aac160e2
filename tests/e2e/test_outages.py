"""The gateway at its worst: the bot stays up, and nothing that it owes is dropped."""

import pytest

from bot.platforms.discord.access import community_id
from tests.support import DOUBTFUL, HATEFUL, eventually


@pytest.fixture(autouse=True)
async def _enforcing(bot, guild, redial_at_once):
    await bot.set_up(guild)


async def test_neither_an_unreadable_event_nor_a_hang_up_ends_the_bot(bot, fake, guild):
    guild.dispatch("MESSAGE_UPDATE", {"id": "1", "channel_id": str(guild.general.id), "embeds": []})
    first = guild.general.post(guild.member, HATEFUL)
    await bot.settle()
    assert first.deleted and fake.gateway.identifies == 1

    fake.gateway.bad_dials = ["refuse", "hang up"]
    fake.fail("get_me", 503)
    await fake.gateway.drop()
    await fake.until(lambda: fake.gateway.identifies == 2)
    second = guild.general.post(guild.member, HATEFUL)
    await fake.until(lambda: second.deleted)


async def test_a_card_waits_for_an_unavailable_server(bot, fake, guild, skip_ahead):
    guild.general.post(guild.member, DOUBTFUL)
    await bot.settle()
    card = guild.log.bot_posts[-1]
    async with fake.gateway.outage(resumable=False):
        guild.set_available(False)
    await fake.until(lambda: fake.gateway.identifies == 2)
    assert "Try again" in (await fake.press(guild.moderator, card, "Hate")).text

    await bot.moderation.privacy.erase_member("discord", str(guild.member.id), None, at_once=True)
    await bot.settle()
    guild.set_available(True)
    skip_ahead(seconds=2)
    await fake.until(lambda: DOUBTFUL not in card.text)
    assert bot.moderation.communities.get(community_id(guild.id)).left_at is None


async def test_a_removal_during_an_outage_is_noticed(bot, fake, guild):
    async with fake.gateway.outage(resumable=False):
        guild.remove_bot()
    await eventually(lambda: bot.moderation.communities.get(community_id(guild.id)).left_at)
