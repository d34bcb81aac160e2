"""When Discord refuses, or things are gone: the case is kept and the card says so."""

import pytest

from tests.support import DOUBTFUL, HATEFUL


@pytest.fixture(autouse=True)
async def _enforcing(bot, guild):
    await bot.set_up(guild, dms=True)


async def test_a_closed_dm_shows_on_the_card(bot, guild):
    guild.member.close_dms()
    message = guild.general.post(guild.member, HATEFUL)
    await bot.settle()
    assert message.deleted and "DMs are closed" in guild.log.bot_posts[-1].text


async def test_a_message_that_is_already_gone_counts_as_deleted(bot, fake, guild):
    message = guild.general.post(guild.member, HATEFUL)
    fake.before_request = lambda request: request.route == "delete_message" and message.delete()
    await bot.settle()
    assert "Deleted the message" in guild.log.bot_posts[-1].text


async def test_a_missing_permission_costs_no_refused_call_and_no_strike(bot, fake, guild):
    guild.general.overwrite(guild.me, manage_messages=False)
    guild.general.post(guild.member, HATEFUL)
    await bot.settle()
    card = guild.log.bot_posts[-1]
    assert "lacks Manage Messages" in card.text and "Live strikes: 0" in card.text
    assert not fake.refused and not guild.general.bot_posts


async def test_a_fault_at_discord_is_retried_and_nothing_doubles(bot, fake, guild):
    fake.fail("delete_message", 503)
    fake.fail("send_message", 503, after_serving=True)
    message = guild.general.post(guild.member, HATEFUL)
    await fake.until(lambda: "Told the author." in guild.log.bot_posts[-1].text)
    assert message.deleted and len(guild.general.bot_posts) == 1 and len(guild.log.bot_posts) == 2


async def test_a_member_who_left_and_a_deleted_channel_are_lines_on_the_card(bot, fake, guild):
    games = guild.add_channel("games")
    games.post(guild.member, DOUBTFUL)
    await bot.settle()
    card = guild.log.bot_posts[-1]
    guild.member.leave()
    games.delete()
    for label in ("Timeout", "Delete"):
        await fake.press(guild.moderator, card, label)
        await bot.settle()
    assert "left the server" in card.text and "channel has been deleted" in card.text


async def test_a_deleted_log_channel_loses_no_case(bot, fake, guild):
    guild.log.delete()
    message = guild.general.post(guild.member, HATEFUL)
    await bot.settle()
    assert message.deleted
    assert HATEFUL in (await fake.slash(guild.moderator, guild.general, "flags")).text
    assert "no log channel" in (await fake.slash(guild.admin, guild.general, "setup")).text


async def test_no_card_goes_to_a_log_channel_that_has_become_public(bot, guild):
    guild.log.overwrite(guild.everyone, view_channel=True)
    guild.general.post(guild.member, HATEFUL)
    await bot.settle()
    assert len(await bot.cases()) == 1 and len(guild.log.bot_posts) == 1
