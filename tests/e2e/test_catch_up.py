"""What was sent while the bot was not listening is judged from history, once."""

import asyncio
import threading
from contextlib import asynccontextmanager
from datetime import timedelta

import pytest

from bot.backup import write_backup
from bot.platforms.discord import catch_up, history, reading
from bot.platforms.discord.access import community_id
from bot.store.schema.bookmarks import bookmarks
from tests.bot.cli.test_backup import restore
from tests.fakes.discord import File
from tests.fakes.discord.ids import now, snowflake
from tests.support import DOUBTFUL, HATEFUL, ScriptedClassifier, eventually


@pytest.fixture(autouse=True)
async def _enforcing(bot, guild, redial_at_once):
    await bot.set_up(guild)


@asynccontextmanager
async def down(bot):
    await bot.stop()
    yield
    await bot.start()
    await bot.settle()


async def backdate_setup(bot, guild):
    """A server that was set up two days ago, and has been silent since."""
    await bot.settle()
    await bot.moderation.bookmarks.save()
    guild.me.joined_at = now() - timedelta(days=3)
    async with bot.moderation.db.write() as conn:
        await conn.execute(bookmarks.delete())
    await bot.moderation.bookmarks.start_at(community_id(guild.id), snowflake(timedelta(days=2)))


def channels_read(fake):
    return {fake.channels[request.ids["channel"]] for request in fake.calls("history")}


def missed_notes(guild):
    return [post.text for post in guild.log.bot_posts if "Messages missed" in post.text]


async def test_every_kind_of_place_is_read_and_no_other(bot, fake, guild):
    quiet, exempt = guild.add_channel("quiet"), guild.add_channel("exempt")
    await bot.change(guild, exempt_channels={str(exempt.id)}, raid_flags=500)
    old_thread = guild.general.start_thread(guild.member, "older")
    for channel in (guild.general, quiet, old_thread):
        channel.post(guild.member, "hello")
    await bot.settle()
    async with down(bot):
        forum, voice = guild.add_channel("forum", "forum"), guild.add_channel("voice", "voice")
        closed = guild.general.start_thread(guild.member, "soon closed")
        post = forum.start_thread(guild.member, DOUBTFUL)
        places = {guild.general, guild.add_channel("new"), voice, old_thread, closed, post}
        hate = [place.post(guild.member, HATEFUL) for place in places]
        closed.archive()
        spared = exempt.post(guild.member, HATEFUL)
    assert all(message.deleted for message in hate) and not spared.deleted
    assert channels_read(fake) == places and not fake.refused and not missed_notes(guild)
    assert [case.source for case in await bot.cases()].count("title") == 1
    assert await bot.counted(guild) == 3 + len(hate) + 1  # The forum post's first message.

    fake.requests.clear()
    async with down(bot):
        pass
    assert not fake.calls("history") and not fake.calls("get_archived_threads")


@pytest.mark.parametrize("resumable", [True, False])
async def test_a_lost_gateway_needs_history_only_for_a_new_session(bot, fake, guild, resumable):
    guild.add_channel("quiet").post(guild.member, "hello")
    await bot.settle()
    async with fake.gateway.outage(resumable=resumable):
        message = guild.general.post(guild.member, HATEFUL)
    await fake.until(lambda: message.deleted)
    assert await bot.counted(guild) == 2
    assert channels_read(fake) == (set() if resumable else {guild.general})


async def test_an_hour_of_a_thousand_messages_is_no_raid(bot, guild):
    await backdate_setup(bot, guild)
    async with down(bot):
        texts = [HATEFUL if number % 50 == 0 else f"hello {number}" for number in range(1000)]
        posts = [
            guild.general.post(guild.member, text, age=timedelta(seconds=3700 - 3.7 * number))
            for number, text in enumerate(texts)
        ]
    assert [post.deleted for post in posts] == [text == HATEFUL for text in texts]
    assert await bot.counted(guild) == 1000 and not missed_notes(guild)
    guild.general.post(guild.member, HATEFUL)
    await bot.settle()
    assert not any(case.raid_id for case in await bot.cases())


async def test_a_raid_that_was_missed_is_still_one_alert(bot, guild):
    async with down(bot):
        posts = [guild.general.post(guild.add_member(), HATEFUL) for _ in range(40)]
    assert all(post.deleted for post in posts) and len(guild.log.bot_posts) < 10


async def test_live_messages_and_a_second_stop_neither_hide_nor_repeat_any(bot, fake, guild):
    await bot.stop()
    for number in range(250):
        guild.general.post(guild.member, HATEFUL if number == 0 else "hello")
    fake.slow("history", 0)
    fake.slow("history", 60)
    await bot.start()
    live = guild.general.post(guild.member, HATEFUL)
    await fake.until(lambda: live.deleted and len(fake.calls("history")) == 2)
    await bot.moderation.drain()
    assert await bot.counted(guild) == 101
    async with down(bot):
        pass
    assert await bot.counted(guild) == 251 and len(await bot.cases()) == 2


async def test_a_message_still_in_the_inbox_is_not_passed(bot, guild):
    entered, released = threading.Event(), threading.Event()

    class Stuck(ScriptedClassifier):
        def classify_many(self, texts):
            if len(texts[0]) > 500:
                entered.set()
                released.wait(30)
            return super().classify_many(texts)

    bot.moderation.judge.classifier = Stuck()
    overtaken = guild.general.post(guild.member, HATEFUL + " and so on" * 60)
    guild.general.post(guild.member, "hello")
    await eventually(lambda: entered.is_set() and bot.counted(guild))
    await bot.moderation.bookmarks.save()
    for task in bot.app.core:
        task.cancel()
    await asyncio.wait(bot.app.core)
    released.set()
    async with down(bot):
        assert not overtaken.deleted
    assert overtaken.deleted and await bot.counted(guild) == 2


async def test_a_message_whose_file_is_still_on_its_way_is_not_passed(bot, guild, monkeypatch):
    download = asyncio.Future()
    with monkeypatch.context() as patch:
        patch.setattr(reading, "_file_text", lambda _: download)
        overtaken = guild.general.post(guild.member, HATEFUL, files=[File("a.txt", b"hello")])
        guild.general.post(guild.member, "hello")
        await eventually(lambda: bot.counted(guild))
    async with down(bot):
        download.cancel()
    assert overtaken.deleted and await bot.counted(guild) == 2


async def test_nothing_is_judged_from_before_setup_a_pause_or_an_absence(bot, fake, guild):
    fresh, left = fake.add_guild(), fake.add_guild()
    spared = [fresh.general.post(fresh.member, HATEFUL)]
    for each in (fresh, left):
        await bot.set_up(each)
    await bot.set_up(guild, paused=True)
    async with down(bot):
        spared.append(guild.general.post(guild.member, HATEFUL))
        left.remove_bot()
        spared.append(left.general.post(left.member, HATEFUL))
        await asyncio.sleep(0.002)
        left.add_bot()
    spared.append(guild.general.post(guild.member, HATEFUL))
    await bot.set_up(guild, paused=False)
    bot.moderation.bookmarks._unsaved.clear()  # As a crash would.
    async with down(bot):
        judged = [each.general.post(each.member, HATEFUL) for each in (guild, fresh, left)]
    assert all(message.deleted for message in judged) and len(await bot.cases()) == 3
    assert not any(message.deleted for message in spared)


async def test_what_was_sent_in_watch_mode_is_not_enforced_on(bot, fake, guild):
    await bot.set_up(guild, mode="watch")
    await bot.stop()
    watched = guild.general.post(guild.member, HATEFUL)
    fake.slow("history", 60)
    await bot.start()
    await bot.set_up(guild, mode="enforce")
    async with down(bot):
        later = guild.general.post(guild.add_member(), HATEFUL)
    assert (watched.deleted, later.deleted, len(await bot.cases())) == (False, True, 2)


async def test_a_restore_does_not_go_back_over_what_was_sent_since_the_backup(bot, guild, tmp_path):
    await write_backup(bot.moderation.db, bot.config, bot.secrets, tmp_path / "backup.tar")
    await bot.set_up(guild, mode="watch")
    watched = guild.general.post(guild.member, HATEFUL)
    await bot.settle()
    async with down(bot):
        bot.data_dir = restore(tmp_path / "backup.tar", tmp_path / "restored").data_dir
    assert not watched.deleted and "Restored from a backup" in guild.log.bot_posts[-1].text
    async with down(bot):
        missed = guild.general.post(guild.member, HATEFUL)
    assert missed.deleted and not watched.deleted


async def test_an_exempt_role_is_looked_up_once_for_each_author(bot, fake, guild):
    await bot.change(guild, exempt_roles={str(guild.moderator_role.id)})
    async with down(bot):
        spared = [guild.general.post(guild.moderator, HATEFUL) for _ in range(3)]
        judged = guild.general.post(guild.member, HATEFUL)
        guild.member.leave()
    assert judged.deleted and not any(message.deleted for message in spared)
    assert len(fake.calls("get_member")) == 2


async def test_moderators_are_told_once_of_what_could_not_be_read(bot, fake, guild, monkeypatch):
    monkeypatch.setattr(history, "MAX_MESSAGES", 5)
    await backdate_setup(bot, guild)
    async with down(bot):
        stale, barred = guild.add_channel("stale"), guild.add_channel("barred")
        barred.overwrite(guild.me, read_message_history=False)
        too_old = stale.post(guild.member, HATEFUL, age=timedelta(hours=25))
        barred.post(guild.member, HATEFUL)
        too_many, *_ = [guild.general.post(guild.member, "hello") for _ in range(6)]
    async with down(bot):
        pass
    [note] = missed_notes(guild)
    assert too_old.link in note and too_many.link in note
    assert f"{barred.mention}: the bot may not read its history" in note
    assert await bot.counted(guild) == 5 and barred not in channels_read(fake)


@pytest.mark.parametrize(("faults", "is_filled"), [(2, True), (50, False)])
async def test_history_is_retried_a_few_times(bot, fake, guild, monkeypatch, faults, is_filled):
    monkeypatch.setattr(catch_up, "RETRY_DELAYS", [timedelta()] * 2)
    async with down(bot):
        message = guild.general.post(guild.member, HATEFUL)
        fake.fail("history", 503, times=faults)
    assert len(fake.calls("history")) == 3
    assert (message.deleted, not missed_notes(guild)) == (is_filled, is_filled)
