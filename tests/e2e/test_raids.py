from tests.support import HATEFUL


async def test_three_flags_are_no_raid(bot, guild):
    await bot.set_up(guild)
    await bot.change(guild, raid_flags=4)
    for number in range(3):
        guild.general.post(guild.add_member(f"member{number}"), HATEFUL)
    await bot.settle()
    assert len(guild.general.bot_posts) == 3
    assert not any("Raid" in post.text for post in guild.log.bot_posts)


async def test_a_raid_has_one_alert_with_one_ping_and_ends_by_itself(bot, fake, guild, skip_ahead):
    await bot.set_up(guild)
    guild.moderator_role.edit(mentionable=True)
    await bot.change(guild, raid_ping_role=str(guild.moderator_role.id))
    messages = [guild.general.post(guild.add_member(f"raider{n}"), HATEFUL) for n in range(60)]
    await bot.settle()
    assert all(message.deleted for message in messages) and len(await bot.cases()) == 60
    assert fake.calls("bulk_delete") and len(guild.general.bot_posts) < 8
    [alert] = [post for post in guild.log.bot_posts if post.pings]
    assert alert.pings == {guild.moderator_role} and len(guild.log.bot_posts) <= 10
    assert len((await fake.press(guild.moderator, alert, "List its cases")).fields) == 8

    skip_ahead(minutes=4)
    await fake.until(lambda: "Raid over" in alert.text)
    assert "60 flagged messages from 60 accounts" in alert.text
    guild.general.post(guild.member, HATEFUL)
    await bot.settle()
    assert "Case 61" in guild.log.bot_posts[-1].text


async def test_one_raider_is_sanctioned_once_under_rate_limits(bot, fake, guild):
    await bot.set_up(guild)
    await bot.change(guild, timeouts=True, ladder=(10, 60))
    fake.rate_limits = 0.05
    for number in range(10):
        message = guild.general.post(guild.member, f"{HATEFUL} {number}")
        await fake.until(lambda message=message: message.deleted)
    await bot.settle()
    assert len(guild.member.timeouts) == 1
