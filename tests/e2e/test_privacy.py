"""`/privacy`, erasure and expiry."""

import gzip
import json

import pytest
from sqlalchemy import func, select

from bot.store.schema.core import metadata
from tests.e2e.disk import ciphertexts, on_disk
from tests.fakes.discord import File, interactions
from tests.support import DOUBTFUL, HATEFUL


@pytest.fixture(autouse=True)
async def enforcing(bot, guild):
    await bot.set_up(guild)


@pytest.fixture
def flag(bot, guild):
    """Posts a text, and gives its card."""

    async def post(author, words):
        author.guild.general.post(author, words)
        await bot.settle()
        return await bot.fake.until(lambda: card_of(author.guild, words))

    return post


def card_of(guild, words):
    return next((post for post in guild.log.bot_posts[::-1] if words in post.text), None)


async def export(fake, member, channel):
    shown = await fake.slash(member, channel, "privacy")
    answer = await fake.press(member, shown, "Export")
    assert shown.ephemeral and answer.ephemeral
    return answer.files[0]


async def erase(fake, member, channel):
    question = await fake.press(member, await fake.slash(member, channel, "privacy"), "Erase")
    return await fake.press(member, question, "Yes, erase")


async def upkeep(bot):
    await bot.moderation.upkeep()
    await bot.settle()


async def test_it_says_what_is_stored_and_kept_and_links_the_policy(bot, fake, guild, flag):
    assert "Nothing." in (await fake.slash(guild.member, guild.general, "privacy")).text
    await flag(guild.member, HATEFUL)
    section = bot.config.discord.model_dump() | {"privacy_policy_url": "https://example.org/ours"}
    await bot.stop()
    await bot.start(discord=section, retention_days=7)
    shown = await fake.slash(guild.member, guild.general, "privacy")
    for words in ("text and name: 1", "Live strikes: 1", "7 days", "72 hours", "Backups"):
        assert words in shown.text
    assert shown.fields["Privacy policy"] == "https://example.org/ours"


async def test_an_export_holds_the_members_own_data_and_nobody_elses(bot, fake, guild):
    member, other, reporter = guild.member, guild.add_member("other"), guild.add_member("witness")
    theirs = guild.general.post(other, "a remark of someone else")
    mine = theirs.reply(member, f"{DOUBTFUL} at first")
    guild.general.post(member, "a remark of mine").reply(other, f"{DOUBTFUL}, says another")
    forwarded = guild.general.post(other, f"{DOUBTFUL}, forwarded")
    guild.general.forward(member, forwarded)
    guild.general.forward(
        member, guild.log.post(other, "", files=[File("a.txt", HATEFUL.encode())])
    )
    await bot.settle()
    mine.edit("score:0.6 afterwards")
    await bot.settle()
    await fake.message_menu(reporter, mine, "Report to moderators")
    await fake.message_menu(member, theirs, "Report to moderators")
    await bot.settle()
    await fake.press(guild.moderator, card_of(guild, "afterwards"), "Hate")
    await fake.slash(member, guild.general, "appeal", reason="it was a quotation")

    file = await export(fake, member, guild.general)
    assert len(json.loads(file.text)["cases"]) == 3
    for own in ("at first", "afterwards", "it was a quotation", "a remark of mine", "reported"):
        assert own in file.text
    for words in ("remark of someone", "says another", "forwarded", "dreadful", "witness"):
        assert words not in file.text
    for person in (other, reporter, guild.moderator):
        assert str(person.id) not in file.text and f'"{person.name}"' not in file.text


async def test_an_export_too_large_for_discord_is_compressed(fake, guild, flag, monkeypatch):
    await flag(guild.member, DOUBTFUL + " la" * 200)
    monkeypatch.setattr(interactions, "MAX_FILE_BYTES", 1000)
    file = await export(fake, guild.member, guild.general)
    assert json.loads(gzip.decompress(file.data))["cases"][0]["text"].startswith(DOUBTFUL)


async def test_erasure_reaches_every_file_and_the_card_but_not_the_strike(bot, fake, guild, flag):
    member = guild.member
    guild.general.post(member, f"{HATEFUL} {'é' * 3900}")
    card = await fake.until(lambda: card_of(guild, HATEFUL))
    await fake.slash(member, guild.general, "appeal", reason="a joke")
    await bot.settle()
    await fake.press(guild.moderator, card, "Hate")
    await bot.settle()
    stored = await ciphertexts(bot)
    assert len(stored) == 5 and on_disk(bot, stored) == stored
    assert not on_disk(bot, [HATEFUL.encode()])

    question = await fake.press(member, await fake.slash(member, guild.general, "privacy"), "Erase")
    await fake.press(member, question, "Cancel")
    assert await ciphertexts(bot) == stored

    answer = await erase(fake, member, guild.general)
    assert "Cases erased: 1" in answer.text and "Live strikes: 1" in answer.text
    assert not on_disk(bot, stored)
    await bot.settle()
    assert "erased" in card.text
    assert not any(words in card.text for words in ("dreadful", "a joke", str(member.id)))
    left = json.loads((await export(fake, member, guild.general)).text)
    assert not left["cases"] and len(left["strikes_expire_at"]) == 1
    assert "Live strikes: 2" in (await flag(member, f"again, {HATEFUL}")).text


async def test_an_open_case_waits_for_its_review_or_72_hours(bot, fake, guild, flag, skip_ahead):
    reviewed, ignored = [await flag(guild.member, f"{DOUBTFUL} {n}") for n in ("one", "two")]
    stored = await ciphertexts(bot)
    assert "Open cases: 2" in (await erase(fake, guild.member, guild.general)).text
    await fake.press(guild.moderator, reviewed, "Not hate")
    skip_ahead(hours=71)
    await upkeep(bot)
    assert DOUBTFUL not in reviewed.text and DOUBTFUL in ignored.text
    skip_ahead(hours=1)
    await upkeep(bot)
    assert DOUBTFUL not in ignored.text and not on_disk(bot, stored)


async def test_a_server_covers_itself_and_a_dm_covers_all(bot, fake, guild, flag):
    other = fake.add_guild("Other")
    await bot.settle()
    await bot.set_up(other)
    member, elsewhere = guild.member, other.add_member(guild.member)
    cards = [await flag(who, f"{DOUBTFUL} {who.id}") for who in (member, elsewhere, other.member)]
    for card in cards:
        await fake.press(card.channel.guild.moderator, card, "Let it pass")
    assert str(other.id) not in (await export(fake, member, guild.general)).text
    assert "text and name: 2" in (await fake.slash(member, member.dm, "privacy")).text
    for channel, kept in ((guild.general, [False, True, True]), (member.dm, [False, False, True])):
        await erase(fake, member, channel)
        await bot.settle()
        assert [DOUBTFUL in card.text for card in cards] == kept


async def test_text_expires_on_schedule(bot, guild, flag, skip_ahead):
    card = await flag(guild.member, DOUBTFUL)
    stored = await ciphertexts(bot)
    skip_ahead(days=29, hours=23)
    await upkeep(bot)
    assert DOUBTFUL in card.text and on_disk(bot, stored)
    skip_ahead(hours=1)
    await upkeep(bot)
    assert DOUBTFUL not in card.text and not on_disk(bot, stored)
    [case] = await bot.cases()
    assert (case.author, case.evidence, case.hate) == (None, None, 0.55)


async def test_a_servers_data_goes_a_day_after_the_bot_leaves(bot, guild, flag, skip_ahead):
    await flag(guild.member, HATEFUL)
    stored = await ciphertexts(bot)
    guild.remove_bot()
    await bot.settle()
    skip_ahead(hours=23)
    await upkeep(bot)
    assert await bot.cases()
    skip_ahead(hours=1)
    await upkeep(bot)
    async with bot.moderation.db.read() as conn:
        filled = {
            name
            for name, table in metadata.tables.items()
            if await conn.scalar(select(func.count()).select_from(table))
        }
    assert filled <= {"key_check", "jobs"}
    assert not on_disk(bot, [*stored, str(guild.id).encode()])


async def test_the_command_and_its_buttons_are_rate_limited(fake, guild):
    answers = [await fake.slash(guild.member, guild.general, "privacy") for _ in range(6)]
    presses = [await fake.press(guild.member, answers[0], "Export") for _ in range(6)]
    for each in (answers, presses):
        assert ["Try again" in answer.text for answer in each] == [False] * 5 + [True]
