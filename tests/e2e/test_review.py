"""Cards, their buttons, the message menu and `/flags`."""

import asyncio

import pytest

from bot import clock
from tests.support import DOUBTFUL, HATEFUL


@pytest.fixture(autouse=True)
async def _enforcing(bot, guild):
    await bot.set_up(guild)


async def flag(bot, guild, text=DOUBTFUL, channel=None, author=None):
    message = (channel or guild.general).post(author or guild.member, text)
    await bot.settle()
    return message, guild.log.bot_posts[-1]


async def test_a_card_shows_what_a_moderator_needs(bot, guild):
    question = guild.general.post(guild.add_member("asker"), "what do you think of them?")
    question.reply(guild.member, f"shit, {DOUBTFUL}")
    await bot.settle()
    card = guild.log.bot_posts[-1]
    assert f"<@{guild.member.id}>" in card.fields["Author"]
    assert f"<#{guild.general.id}>" in card.fields["Where"]
    assert "what do you think" in card.fields["In reply to"]
    assert f"||shit, {DOUBTFUL}" in card.text and "0.55" in card.fields["Scores"]
    assert "doubtful" in card.fields["Words that drove the score"]
    assert card.buttons == ["Hate", "Not hate", "Let it pass", "Delete", "Timeout"]


async def test_a_long_or_hostile_text_still_gets_a_card_that_pings_nobody(bot, fake, guild):
    text = f"@everyone <@&{guild.admin_role.id}> ``` {'*_|' * 1200} {DOUBTFUL} ||"
    _, card = await flag(bot, guild, text.ljust(4000, "`"))
    assert DOUBTFUL in card.text and not card.pings and not fake.refused
    shown = await fake.press(guild.moderator, card, "Show text")
    await fake.until(lambda: any(reply.files for reply in shown.interaction.replies))


async def test_a_card_fits_with_every_part_at_its_longest(bot, fake, guild):
    question = guild.general.post(guild.add_member("asker"), "😀" * 2000)
    swearing = " ".join(f"s{'*' * n}h{'_' * 9}i{'~' * 9}t" for n in range(1, 12))
    message = question.reply(guild.add_member("_" * 32), f"{'😀' * 900} score:0.50")
    for score in range(51, 58):
        message.edit(f"{'😀' * 900} {swearing} {'😀' * 900} score:0.{score}")
    await bot.settle()
    assert "0.57" in guild.log.bot_posts[-1].fields["Scores"] and not fake.refused


@pytest.mark.parametrize(
    ("label", "status", "said"),
    [
        ("Hate", "upheld", "hate"),
        ("Not hate", "overturned", "not_hate"),
        ("Let it pass", "overturned", None),
        ("Delete", "upheld", None),
        ("Timeout", "upheld", None),
    ],
)
async def test_buttons_work_after_a_restart(bot, fake, guild, label, status, said):
    message, card = await flag(bot, guild)
    await bot.restart()
    assert (await fake.press(guild.moderator, card, label)).ephemeral
    await bot.settle()
    [case] = await bot.cases()
    assert (case.status, case.label) == (status, said)
    assert (message.deleted, guild.member.timed_out) == (label == "Delete", label == "Timeout")
    assert status in card.text and f"Live strikes: {int(status == 'upheld')}" in card.text


async def test_two_moderators_at_once_yield_one_outcome(bot, fake, guild):
    _, card = await flag(bot, guild)
    answers = await asyncio.gather(
        fake.press(guild.moderator, card, "Hate"), fake.press(guild.admin, card, "Not hate")
    )
    assert sum("nothing was done" in answer.text for answer in answers) == 1
    assert (await bot.cases())[0].revision == 1


async def test_rights_are_checked_at_each_press(bot, fake, guild):
    _, card = await flag(bot, guild)
    guild.general.overwrite(guild.member, manage_messages=True)
    guild.moderator.remove_role(guild.moderator_role)
    for presser in (guild.member, guild.moderator):
        assert "Only moderators" in (await fake.press(presser, card, "Not hate")).text
    role = guild.add_role("reviewers")
    await fake.slash(guild.admin, guild.general, "setup", moderator_role=role)
    await fake.press(guild.add_member("reviewer", roles=[role]), card, "Hate")
    assert (await bot.cases())[0].status == "upheld"


async def test_one_server_cannot_see_or_rule_on_anothers_cases(bot, fake, guild):
    _, card = await flag(bot, guild)
    other = fake.add_guild("Other")
    await bot.set_up(other)
    _, others_card = await flag(bot, other, "score:0.6")
    others_card.components = card.components
    assert "no case" in (await fake.press(other.owner, others_card, "Not hate")).text
    assert DOUBTFUL not in (await fake.slash(other.owner, other.general, "flags")).text
    assert (await bot.cases(guild))[0].status == "open"


async def test_text_from_a_channel_that_some_readers_cannot_see_is_behind_a_button(
    bot, fake, guild
):
    secret = guild.add_channel("secret")
    secret.overwrite(guild.everyone, view_channel=False)
    secret.overwrite(guild.admin_role, view_channel=True)
    secret.overwrite(guild.me, view_channel=True)
    _, card = await flag(bot, guild, channel=secret, author=guild.admin)
    assert "doubtful" not in card.text
    assert "doubtful" not in (await fake.press(guild.moderator, card, "Show text")).text
    assert "doubtful" not in (await fake.slash(guild.moderator, guild.general, "flags")).text
    assert DOUBTFUL in (await fake.press(guild.admin, card, "Show text")).text
    assert DOUBTFUL in (await fake.slash(guild.admin, guild.general, "flags")).text


async def test_seeing_a_channels_name_is_not_reading_it(bot, fake, guild):
    room, box = guild.add_channel("room", "voice"), guild.add_channel("complaints")
    assert DOUBTFUL in (await flag(bot, guild, channel=room))[1].text
    for channel, permission in ((room, "connect"), (box, "read_message_history")):
        channel.overwrite(guild.everyone, **{permission: False})
        channel.overwrite(guild.admin_role, **{permission: True})
        _, card = await flag(bot, guild, channel=channel, author=guild.admin)
        assert "doubtful" not in card.text
        assert "doubtful" not in (await fake.press(guild.moderator, card, "Show text")).text
        assert DOUBTFUL in (await fake.press(guild.admin, card, "Show text")).text
    assert "doubtful" not in (await fake.slash(guild.moderator, guild.general, "flags")).text


async def test_a_private_threads_text_needs_manage_threads(bot, fake, guild):
    thread = guild.general.start_thread(guild.member, "aside", private=True)
    thread.invite(guild.me)
    _, card = await flag(bot, guild, channel=thread)
    assert "doubtful" not in card.text
    assert "doubtful" not in (await fake.slash(guild.moderator, guild.general, "flags")).text
    guild.moderator_role.edit(manage_threads=True)
    assert DOUBTFUL in (await fake.slash(guild.moderator, guild.general, "flags")).text


async def test_reports_make_one_case_and_missed_hate_is_a_label(bot, fake, guild):
    message = guild.general.post(guild.member, "a coded remark")
    for name in ("first", "second"):
        await fake.message_menu(guild.add_member(name), message, "Report to moderators")
    refused = await fake.message_menu(guild.member, message, "Mark as missed hate")
    assert "Only moderators" in refused.text
    marked = await fake.message_menu(guild.moderator, message, "Mark as missed hate")
    await fake.press(guild.moderator, marked, "Delete")
    await bot.settle()
    [case] = await bot.cases()
    assert (case.trigger, case.label, message.deleted) == ("report", "hate", True)
    assert guild.log.bot_posts[-1].text.count("Reported, by") == 2


async def test_flags_pages_filters_and_opens(bot, fake, guild):
    await bot.change(guild, raid_flags=100)
    other, games = guild.add_member("other"), guild.add_channel("games")
    for number in range(10):
        guild.general.post(guild.member, f"{DOUBTFUL} number{number}")
    await flag(bot, guild, HATEFUL, games, other)

    async def flags(**filters):
        return await fake.slash(guild.moderator, guild.general, "flags", **filters)

    first = await flags()
    second = await fake.press(guild.moderator, first, "Older")
    assert (len(first.fields), len(second.fields), second.buttons) == (8, 3, [])
    for only in ({"member": other}, {"channel": games}):
        assert list((await flags(**only)).fields) == ["Case 11: delete, hate 0.97"]
    today = clock.now().date().isoformat()
    assert len((await flags(since=today, until=today)).fields) == 8
    assert "No case" in (await flags(until="2020-01-01")).text
    assert "YYYY-MM-DD" in (await flags(since="yesterday")).text

    opened = await fake.select(guild.moderator, first, "11")
    await fake.press(guild.moderator, opened, "Not hate")
    assert len((await flags(status="overturned")).fields) == 1
    assert "Only moderators" in (await fake.slash(guild.member, guild.general, "flags")).text
