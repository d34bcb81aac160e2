"""From a message on the gateway to its case, card, notice and deletion."""

import sqlite3

from bot.domain.case import Trigger
from tests.support import DOUBTFUL, HATEFUL, RUDE


async def test_nothing_is_judged_or_stored_before_setup(bot, guild):
    message = guild.general.post(guild.member, HATEFUL)
    await bot.settle()
    assert not message.deleted
    with sqlite3.connect(bot.data_dir / "hatescreen.db") as db:
        for table in ("cases", "counters", "channels", "communities"):
            assert db.execute(f"select count(*) from {table}").fetchone() == (0,)


async def test_each_threshold_has_its_action_and_swearing_has_none(bot, fake, guild):
    await bot.set_up(guild)
    authors = [guild.add_member(f"member{n}") for n in range(4)]
    texts = ("holy shit, what a round", DOUBTFUL, RUDE, HATEFUL)
    swearing, doubtful, rude, hateful = map(guild.general.post, authors, texts)
    await bot.settle()

    assert [case.action for case in await bot.cases()] == ["review", "warn", "delete"]
    assert [m.deleted for m in (swearing, doubtful, rude, hateful)] == [False, False, False, True]
    notices = {notice.reply_to: notice for notice in guild.general.bot_posts}
    assert notices[rude].pings == {authors[2]}
    assert notices[None].pings == {authors[3]}
    assert not any("people" in notice.text for notice in notices.values())
    cards = guild.log.bot_posts[1:]
    assert len(cards) == 3
    assert any(doubtful.link in card.text for card in cards)
    assert not fake.refused


async def test_the_case_is_committed_before_the_deletion(bot, fake, guild):
    await bot.set_up(guild)
    stored_at_deletion = []

    async def look(request):
        if request.route == "delete_message":
            stored_at_deletion.extend(case.evidence.text for case in await bot.cases())

    fake.before_request = look
    guild.general.post(guild.member, HATEFUL)
    await bot.settle()
    assert stored_at_deletion == [HATEFUL]


async def test_watch_mode_is_the_default_and_touches_no_member(bot, fake, guild):
    await fake.slash(guild.admin, guild.general, "setup", log_channel=guild.log)
    message = guild.general.post(guild.member, HATEFUL)
    await bot.settle()
    [case] = await bot.cases()
    assert (case.action, case.enforced, case.trigger) == ("delete", False, Trigger.HATE)
    assert not message.deleted and not guild.general.bot_posts
    assert "Would delete the message" in guild.log.bot_posts[-1].text
    assert "Live strikes: 0" in guild.log.bot_posts[-1].text


async def test_a_notice_explains_itself_to_its_author_alone_then_goes(bot, fake, guild, skip_ahead):
    await bot.set_up(guild)
    guild.general.post(guild.member, HATEFUL)
    [notice] = await fake.until(lambda: guild.general.bot_posts)
    why = await fake.press(guild.member, notice, "Why?")
    assert why.ephemeral and HATEFUL in why.text
    snooping = await fake.press(guild.add_member("other"), notice, "Why?")
    assert snooping.ephemeral and HATEFUL not in snooping.text
    await bot.settle()
    skip_ahead(minutes=3)
    await fake.until(lambda: notice.deleted)
