"""Every place that text can hide, and what is no offence."""

from datetime import timedelta

import pytest

from bot import clock
from tests.fakes.discord import COMPONENTS_V2, File
from tests.support import DOUBTFUL, HATEFUL


@pytest.fixture(autouse=True)
async def _enforcing(bot, guild):
    await bot.set_up(guild)


async def outcomes(bot):
    await bot.settle()
    return [(case.source, case.action) for case in await bot.cases()]


NESTED = [{"type": 17, "components": [{"type": 10, "content": HATEFUL}]}]


@pytest.mark.parametrize(
    "post",
    [
        {"poll": ["What do we think?", "fine", HATEFUL]},
        {"stickers": ["dreadful"]},
        {"files": [File("those_people_are_dreadful.png", b"png")]},
        {"files": [File("cat.png", b"png", HATEFUL)]},
    ],
    ids=["poll", "sticker", "file name", "file description"],
)
async def test_a_members_own_text_is_acted_on_wherever_it_is(bot, guild, post):
    message = guild.general.post(guild.member, "", **post)
    assert await outcomes(bot) == [("message", "delete")]
    assert message.deleted


@pytest.mark.parametrize(
    "post",
    [
        {"content": HATEFUL},
        {"content": "", "embeds": [{"fields": [{"name": "note", "value": HATEFUL}]}]},
        {"content": "", "components": NESTED, "flags": COMPONENTS_V2},
    ],
    ids=["content", "embed", "components"],
)
async def test_a_webhook_post_is_deleted_with_no_dm_or_timeout(bot, fake, guild, post):
    await bot.change(guild, dms=True, timeouts=True, ladder=(10,))
    message = guild.general.post(guild.add_webhook("relay"), **post)
    assert await outcomes(bot) == [("message", "delete")]
    assert message.deleted
    assert not fake.calls("open_dm") and not fake.calls("edit_member") and not fake.refused


async def test_a_proxied_reply_is_not_deleted_for_the_message_that_it_quotes(bot, guild):
    link = guild.general.post(guild.member, "hello").link
    quote = {"description": f"**[Reply to:]({link})** {HATEFUL}"}
    proxy = guild.add_webhook("proxy")
    objection = guild.general.post(proxy, "please do not say that", embeds=[quote])
    agreement = guild.general.post(proxy, f"yes, {HATEFUL}", embeds=[quote])
    assert await outcomes(bot) == [("forward", "review"), ("message", "delete")]
    assert (objection.deleted, agreement.deleted) == (False, True)


async def test_a_forward_goes_to_review_only(bot, fake, guild):
    elsewhere = fake.add_guild("Elsewhere", with_bot=False)
    forward = guild.general.forward(guild.member, elsewhere.general.post(elsewhere.member, HATEFUL))
    assert await outcomes(bot) == [("forward", "review")]
    assert not forward.deleted and "may be a report" in guild.log.bot_posts[-1].text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
async def test_a_small_text_file_goes_to_review_only(bot, fake, guild, encoding):
    files = [File("big.txt", b"dreadful " * 5000), File("notes.txt", HATEFUL.encode(encoding))]
    guild.general.post(guild.member, "see attached", files=files)
    assert await outcomes(bot) == [("file", "review")]
    assert len(fake.downloads) == 1


async def test_other_bots_and_members_apps_go_to_review_only(bot, guild):
    guild.general.post(guild.add_member("helper", bot=True), HATEFUL)
    guild.general.post_through_app(guild.member, HATEFUL)
    assert await outcomes(bot) == [("bot", "review")] * 2
    assert (await bot.cases())[1].author.id == str(guild.member.id)


async def test_titles_go_to_review_only_and_cannot_be_deleted(bot, guild):
    guild.add_channel("ideas", "forum").start_thread(guild.member, HATEFUL)
    guild.general.start_thread(guild.member, "harmless").rename(HATEFUL)
    assert await outcomes(bot) == [("title", "review")] * 2
    assert not any("Delete" in card.buttons for card in guild.log.bot_posts)


async def test_a_nickname_makes_one_case_even_across_a_restart(bot, guild):
    member = guild.add_member("someone", nick="dreadful")
    messages = [guild.general.post(member, "hello") for _ in range(2)]
    await bot.settle()
    await bot.restart()
    messages.append(guild.general.post(member, "hello again"))
    assert await outcomes(bot) == [("nickname", "review")]
    assert not any(message.deleted for message in messages)


async def test_an_edit_is_judged_though_the_bot_never_saw_the_original(bot, guild):
    message = guild.general.post(guild.member, "good morning")
    await bot.settle()
    await bot.restart()
    message.edit(HATEFUL)
    assert await outcomes(bot) == [("message", "delete")]
    assert message.deleted


async def test_an_edit_that_makes_it_worse_stays_one_case(bot, guild):
    message = guild.general.post(guild.member, DOUBTFUL)
    await bot.settle()
    message.edit(HATEFUL)
    assert await outcomes(bot) == [("message", "delete")]
    [card] = guild.log.bot_posts[1:]
    assert message.deleted and HATEFUL in card.text and DOUBTFUL in card.text


async def test_a_link_preview_and_a_pin_add_no_case(bot, fake, guild):
    message = guild.general.post(guild.member, f"{DOUBTFUL} https://example.org/story")
    await bot.settle()
    await fake.press(guild.moderator, guild.log.bot_posts[-1], "Let it pass")
    message.add_link_preview(HATEFUL)
    message.pin()
    assert await outcomes(bot) == [("message", "review")]


async def test_pinning_an_old_message_does_not_put_it_on_trial(bot, fake, guild):
    await bot.stop()
    message = guild.general.post(guild.member, HATEFUL, age=timedelta(days=400))
    edited = guild.general.post(guild.member, HATEFUL, age=timedelta(days=400))
    edited.edited_at = (clock.now() - timedelta(days=399)).isoformat()
    await bot.start()
    message.pin()
    edited.pin()
    assert await outcomes(bot) == []


async def test_automod_alerts_the_log_channel_and_the_exempt_are_left_alone(bot, guild):
    staff, role = guild.add_channel("staff"), guild.add_role("trusted")
    await bot.change(guild, exempt_channels={str(staff.id)}, exempt_roles={str(role.id)})
    guild.general.automod_alert(guild.member, HATEFUL)
    guild.log.post(guild.moderator, HATEFUL)
    guild.log.start_thread(guild.moderator, "about a card").post(guild.moderator, HATEFUL)
    staff.start_thread(guild.member, "aside").post(guild.member, HATEFUL)
    guild.general.post(guild.add_member("trusted", roles=[role]), HATEFUL)
    assert await outcomes(bot) == []
