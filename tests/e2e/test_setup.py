"""Joining a server, `/setup` and `/hatecheck`."""

from tests.support import HATEFUL


async def test_joining_posts_one_pointer_to_setup(bot, fake):
    guild = fake.add_guild("New server", with_bot=False)
    guild.add_bot()
    [greeting] = await fake.until(lambda: guild.general.bot_posts)
    assert "/setup" in greeting.text
    await bot.restart()
    await bot.settle()
    assert guild.general.bot_posts == [greeting]


async def test_setup_posts_a_sample_card_and_says_what_is_not_covered(bot, fake, guild):
    answer = await fake.slash(guild.admin, guild.general, "setup", log_channel=guild.log)
    assert answer.ephemeral
    assert all(words in answer.text for words in ("watch", "Images", "other languages"))
    assert "all that it needs" in answer.text
    assert ["Sample card" in post.text for post in guild.log.bot_posts] == [True]


async def test_setup_refuses_a_public_log_channel_and_anyone_but_an_admin(bot, fake, guild):
    public = await fake.slash(guild.admin, guild.general, "setup", log_channel=guild.general)
    assert "Everyone can read" in public.text
    for member in (guild.member, guild.moderator):
        answer = await fake.slash(member, guild.general, "setup", log_channel=guild.log)
        assert "Manage Server" in answer.text
    assert "log_channel" in (await fake.slash(guild.admin, guild.general, "setup")).text
    assert not list(bot.moderation.communities)


async def test_setup_names_missing_permissions(bot, fake, guild):
    guild.bot_role.edit(manage_messages=False)
    guild.log.overwrite(guild.me, embed_links=False)
    answer = await bot.set_up(guild)
    assert "Manage Messages" in answer.fields["Permissions"]
    assert "Embed Links" in answer.fields["Permissions"]
    assert not fake.refused


async def test_setup_again_shows_the_status_and_can_pause(bot, fake, guild):
    await bot.set_up(guild)
    assert "enforce" in (await fake.slash(guild.admin, guild.general, "setup")).text
    assert "paused" in (await fake.slash(guild.admin, guild.general, "setup", paused=True)).text
    ignored = guild.general.post(guild.member, HATEFUL)
    await bot.settle()
    await fake.slash(guild.admin, guild.general, "setup", paused=False)
    judged = guild.general.post(guild.member, HATEFUL)
    await bot.settle()
    assert (ignored.deleted, judged.deleted) == (False, True)


async def test_hatecheck_answers_privately_and_stores_nothing(bot, fake, guild):
    before_setup = await fake.slash(guild.member, guild.general, "hatecheck", text="oh sh1t")
    assert before_setup.ephemeral
    assert "Swearing, but not hate" in before_setup.text and "sh1t" in before_setup.text
    await bot.set_up(guild)
    answer = await fake.slash(guild.member, guild.general, "hatecheck", text=HATEFUL)
    assert answer.fields["Hate"] == "0.97"
    assert "dreadful" in answer.fields["Words that drove the score"]
    assert "would delete it" in answer.text
    assert not await bot.cases()


async def test_hatecheck_pings_nobody_and_fits_any_text(bot, fake, guild):
    for text in (f"``` @everyone <@&{guild.admin_role.id}> shit `", "*|shit " * 571):
        answer = await fake.slash(guild.member, guild.general, "hatecheck", text=text)
        assert not answer.pings and answer.fields["Profane"] == "yes"
    assert not fake.refused


async def test_member_commands_are_rate_limited(bot, fake, guild):
    member = guild.add_member("chatty")
    answers = [await fake.slash(member, guild.general, "hatecheck", text="hi") for _ in range(11)]
    assert ["Try again" in answer.text for answer in answers] == [False] * 10 + [True]
