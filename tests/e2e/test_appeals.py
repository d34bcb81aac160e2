"""Strikes, timeouts, appeals and undoing."""

from datetime import timedelta

import pytest

from bot import clock
from tests.support import HATEFUL, RUDE


@pytest.fixture(autouse=True)
async def _enforcing(bot, guild):
    await bot.set_up(guild)


async def offend(bot, guild, text=HATEFUL):
    guild.general.post(guild.member, text)
    await bot.settle()
    return guild.log.bot_posts[-1]


async def test_overturning_an_appeal_undoes_everything(bot, fake, guild):
    await bot.change(guild, timeouts=True, ladder=(60,))
    card = await offend(bot, guild, f"@everyone {HATEFUL}")
    assert guild.member.timed_out and "Live strikes: 1" in card.text

    form = await fake.press(guild.member, guild.general.bot_posts[0], "Appeal")
    await bot.restart()
    await fake.submit(form, "I was quoting a film")
    await bot.settle()
    assert "quoting a film" in card.text and card.link in guild.log.bot_posts[-1].text

    assert "Repost" in (await fake.press(guild.moderator, card, "Not hate")).text
    await bot.settle()
    assert not guild.member.timed_out and "Live strikes: 0" in card.text
    told = guild.general.bot_posts[-1]
    assert "overturned" in told.text and told.pings == {guild.member}

    await fake.press(guild.moderator, card, "Repost")
    await bot.settle()
    repost = guild.general.bot_posts[-1]
    assert HATEFUL in repost.text and f"<@{guild.member.id}>" in repost.text and not repost.pings
    assert "Repost" not in card.buttons and len(await bot.cases()) == 1 and not fake.refused


async def test_overturning_leaves_a_moderators_own_timeout(bot, fake, guild):
    await bot.change(guild, timeouts=True, ladder=(60,))
    card = await offend(bot, guild)
    guild.member.timed_out_until = theirs = clock.now() + timedelta(days=2)
    await fake.press(guild.moderator, card, "Not hate")
    await bot.settle()
    assert guild.member.timed_out_until == theirs and "so it stays" in card.text


async def test_the_appeal_command_works_in_a_dm_and_only_once(bot, fake, guild):
    assert "no warning" in (await fake.slash(guild.member, guild.general, "appeal")).text
    card = await offend(bot, guild, RUDE)
    stranger = await fake.slash(guild.add_member("stranger"), guild.general, "appeal", case=1)
    assert "author" in stranger.text
    await fake.slash(guild.member, guild.member.dm, "appeal", reason="a joke between friends")
    await bot.settle()
    await fake.press(guild.moderator, card, "Hate")
    await bot.settle()
    assert "decision stands" in guild.general.bot_posts[-1].text
    assert "already appealed" in (await fake.slash(guild.member, guild.general, "appeal")).text


async def test_only_deletions_strike_and_timeouts_are_off_by_default(bot, guild, skip_ahead):
    assert "Live strikes: 0" in (await offend(bot, guild, RUDE)).text
    for strikes in (1, 2, 3):
        assert f"Live strikes: {strikes}" in (await offend(bot, guild)).text
        skip_ahead(minutes=2)
    assert not guild.member.timeouts
    skip_ahead(days=31)
    assert "Live strikes: 1" in (await offend(bot, guild)).text


async def test_the_ladder_is_climbed_a_rung_for_each_strike(bot, guild, skip_ahead):
    await bot.change(guild, timeouts=True)
    minutes = []
    for _ in range(3):
        await offend(bot, guild)
        until = guild.member.timed_out_until or clock.now()
        minutes.append(round((until - clock.now()) / timedelta(minutes=1)))
        guild.member.timed_out_until = None
        skip_ahead(minutes=2)
    assert minutes == [0, 10, 60]


async def test_dms_are_sent_only_when_turned_on(bot, fake, guild):
    await offend(bot, guild)
    assert not fake.calls("open_dm")
    await fake.slash(guild.admin, guild.general, "setup", dms=True)
    await offend(bot, guild)
    [dm] = guild.member.dm.bot_posts
    assert HATEFUL in (await fake.press(guild.member, dm, "Why?")).text
