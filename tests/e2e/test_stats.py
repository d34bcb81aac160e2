"""Rates from posted messages and moderators' rulings: /stats, the jobs and sampling."""

import random

import pytest

from bot import clock
from bot.domain.case import Ruling, Trigger
from bot.domain.counts import Cell, Count
from bot.domain.message import Person
from bot.jobs import rates as rate_jobs
from bot.moderation import sampling
from bot.moderation.rates import survey
from bot.platforms.discord.access import community_id
from bot.store import counters
from bot.store import rates as store
from classifier.verdict import Action, Category, Route, Severity
from tests.support import ScriptedClassifier

MODERATOR = Person("1", "moderator")


@pytest.fixture
async def home(bot, guild):
    await bot.set_up(guild, mode="watch")
    await bot.change(guild, raid_flags=500)
    return community_id(guild.id)


async def chatter(bot, home, channel, plain, profane):
    """Unflagged traffic, straight into the counters."""
    where = (str(channel.id), clock.now().date(), ScriptedClassifier.model)
    swearing = Cell(*where, Route.SCREENED, 0, 0, Category.OTHER, Severity.MILD)
    counts = {swearing: profane, Cell(*where, Route.UNSCREENED, 0, 0, None, None): plain}
    async with bot.moderation.db.write() as conn:
        await counters.add(conn, {(home, cell): Count(n, n / 100) for cell, n in counts.items()})


async def flag(bot, guild, score, rulings, channel=None):
    """A profane flag for each ruling, no two with the same score."""
    for i in range(len(rulings)):
        (channel or guild.general).post(guild.member, f"damn score:{score + i / 10_000:.4f}")
    await bot.settle()
    for case, ruling in zip((await bot.cases())[-len(rulings) :], rulings, strict=True):
        if ruling:
            await bot.moderation.reviews.rule(case.id, case.revision, ruling, MODERATOR)


async def run_job(bot, name):
    await next(job for job in rate_jobs.jobs(bot.moderation) if job.name == name).run()


async def test_stats_is_for_moderators_and_says_when_data_is_short(bot, fake, guild, home):
    assert "Only moderators" in (await fake.slash(guild.member, guild.general, "stats")).text
    answer = await fake.slash(guild.moderator, guild.general, "stats")
    assert answer.ephemeral
    assert "Too little data" in answer.text
    assert not answer.files


async def test_stats_shows_only_the_channels_that_the_asker_can_see(bot, fake, guild, home):
    hidden = guild.add_channel("owners", private=True)
    hidden.overwrite(guild.bot_role, view_channel=True)
    hidden.overwrite(guild.moderator_role, view_channel=False)
    await chatter(bot, home, guild.general, plain=900, profane=96)
    await flag(bot, guild, 0.8, [Ruling.HATE, Ruling.NOT_HATE, Ruling.PASS, None])
    before = await fake.slash(guild.moderator, guild.general, "stats")
    assert "Messages with profanity: **10% (" in before.text
    assert "Messages: 1,000. Labels: 2." in before.text
    assert "Flags: 4. Of 3 reviewed, 2 (67%) overturned." in before.text
    assert "Misses are unmeasured" in before.text
    assert len(before.files) == 1

    await chatter(bot, home, hidden, plain=100, profane=898)
    await flag(bot, guild, 0.8, [Ruling.NOT_HATE] * 2, hidden)
    await run_job(bot, "rates")
    after = await fake.slash(guild.moderator, guild.general, "stats")
    assert after.embeds[0]["description"] == before.embeds[0]["description"]
    assert after.fields == before.fields
    assert "Only the channels that you can see" in after.text
    owners = await fake.slash(guild.owner, guild.general, "stats")
    assert "Messages: 2,000." in owners.text
    assert f"<#{hidden.id}>: 90% profane" in owners.text

    db = bot.moderation.db
    view = await bot.app.discord.moderator_view(home, str(guild.moderator.id))
    assert await survey.stored(db, home, view) is None
    assert (await survey.measure(db, home, view)).overall.messages == 1000
    assert (await survey.stored(db, home)).overall.messages == 2000
    assert await survey.history(db, home, view) == {}
    assert len(await survey.history(db, home)) == 1


async def test_labels_make_deletions_rarer_but_nothing_else_does(bot, fake, guild, home):
    await flag(bot, guild, 0.92, [Ruling.PASS] * 6 + [None] * 6)
    await run_job(bot, "rates")
    assert bot.moderation.communities.get(home).calibration.shifts == {}
    await flag(bot, guild, 0.93, [Ruling.NOT_HATE] * 6)
    await run_job(bot, "rates")
    guild.general.post(guild.member, "damn score:0.92")
    guild.general.post(guild.member, "score:0.92")
    await bot.settle()
    assert [case.action for case in (await bot.cases())[-2:]] == [Action.WARN, Action.DELETE]
    assert "rarer" in (await fake.slash(guild.moderator, guild.general, "stats")).text


async def test_only_an_admin_makes_warnings_more_frequent(bot, fake, guild, home):
    await flag(bot, guild, 0.7, [Ruling.HATE] * 20)
    await run_job(bot, "rates")
    await flag(bot, guild, 0.74, [None])
    assert (await bot.cases())[-1].action is Action.REVIEW
    untouched = bot.settings(guild)

    answer = await fake.slash(guild.moderator, guild.general, "stats")
    assert "from a hate score of 0.52 instead of 0.75" in answer.text
    assert "100% (84% to 100%) of the extra warnings" in answer.text
    assert "Only admins" in (await fake.press(guild.moderator, answer, "Accept (admins)")).text
    answer = await fake.slash(guild.admin, guild.general, "stats")
    assert "Done" in (await fake.press(guild.admin, answer, "Accept (admins)")).text
    assert bot.settings(guild).rules.hate.warn == 0.52
    assert "no longer stands" in (await fake.press(guild.admin, answer, "Accept (admins)")).text

    await fake.press(guild.admin, await fake.slash(guild.admin, guild.log, "policy undo"), "Apply")
    assert bot.settings(guild) == untouched


async def test_a_hidden_channels_labels_veto_a_suggestion_but_never_show(bot, fake, guild, home):
    hidden = guild.add_channel("owners", private=True)
    hidden.overwrite(guild.bot_role, view_channel=True)
    hidden.overwrite(guild.moderator_role, view_channel=False)
    await flag(bot, guild, 0.7, [Ruling.HATE] * 20)
    await flag(bot, guild, 0.71, [Ruling.HATE], hidden)
    assert "by 20 of your" in (await fake.slash(guild.moderator, guild.general, "stats")).text
    await flag(bot, guild, 0.72, [Ruling.NOT_HATE] * 4, hidden)
    assert not (await fake.slash(guild.moderator, guild.general, "stats")).buttons


async def test_history_is_bounded_and_reported_monthly(bot, fake, guild, home, skip_ahead):
    await run_job(bot, "monthly report")
    for days, points in ((0, 1), (0, 1), (7, 2), (399, 2), (30, 2)):
        skip_ahead(days=days)
        await chatter(bot, home, guild.general, plain=900, profane=100)
        await run_job(bot, "rates")
        assert len(await survey.history(bot.moderation.db, home, days=9999)) == points
    async with bot.moderation.db.read() as conn:
        newest, _ = await store.reports(conn, home, weeks=99)
    assert newest == await survey.measure(bot.moderation.db, home)

    await run_job(bot, "monthly report")
    await bot.settle()
    [report] = [post for post in guild.log.bot_posts if "Monthly report" in post.text]
    assert "Messages: 1,000." in report.text
    assert len(report.files) == 1


async def test_samples_are_few_and_favour_the_bands_that_matter(bot, guild, home, monkeypatch):
    async def chance(text):
        async with bot.moderation.db.read() as conn:
            community = bot.moderation.communities.get(home)
            return await sampling.draw(conn, community, ScriptedClassifier().classify(text))

    monkeypatch.setattr(random, "random", lambda: 0)
    await chatter(bot, home, guild.general, plain=90, profane=10)
    assert await chance("hello") is None
    await bot.change(guild, sample_rate=0.05)
    assert 90 * await chance("hello") + 10 * await chance("damn") == pytest.approx(5)
    assert await chance("damn score:0.3") > await chance("damn") > await chance("hello")

    await chatter(bot, home, guild.general, plain=900_000, profane=100_000)
    expected = 900_090 * await chance("hello") + 100_010 * await chance("damn")
    assert sampling.DAILY_SAMPLES <= round(expected) <= 2 * sampling.DAILY_SAMPLES

    for i in range(sampling.MOST_IN_A_DAY + 3):
        guild.general.post(guild.member, f"hello {i}")
    await bot.settle()
    drawn = await bot.cases()
    assert [case.trigger for case in drawn] == [Trigger.SAMPLE] * sampling.MOST_IN_A_DAY
    assert all(case.sample_chance < 0.001 and case.evidence is None for case in drawn)
    await bot.moderation.reviews.rule(drawn[0].id, 0, Ruling.HATE, MODERATOR)
    assert (await survey.measure(bot.moderation.db, home)).overall.sample_labels == 1
