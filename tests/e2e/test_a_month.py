"""A server's first month, from watch mode to an erasure."""

from collections import Counter

import pytest

from tests.e2e.disk import ciphertexts, on_disk
from tests.support import HATEFUL

BORDERLINE = "a clumsy joke score:0.92"


@pytest.mark.parametrize(
    ("raid_size", "rate_limit_scale"), [(180, 0.05), pytest.param(1000, 1, marks=pytest.mark.slow)]
)
async def test_the_month(bot, fake, guild, skip_ahead, raid_size, rate_limit_scale):
    async def admin(command, **options):
        return await fake.slash(guild.admin, guild.general, command, **options)

    async def post(author, text):
        message = guild.general.post(author, text)
        await bot.settle()
        return message

    # Watching.
    await admin("setup", log_channel=guild.log)
    joker = guild.add_member("joker")
    assert not (await post(joker, BORDERLINE)).deleted
    assert "Would delete" in guild.log.bot_posts[-1].text
    await fake.press(guild.moderator, guild.log.bot_posts[-1], "Not hate")

    # Tuning, then enforcing.
    skip_ahead(days=3)
    await fake.press(guild.admin, await admin("policy thresholds", delete=0.95), "Apply")
    await fake.press(
        guild.admin, await admin("policy strikes", timeouts=True, ladder="60"), "Apply"
    )
    await admin("setup", mode="enforce")
    assert not (await post(joker, BORDERLINE)).deleted
    assert guild.general.bot_posts[-1].pings == {joker}

    # A raid, under Discord's rate limits.
    skip_ahead(days=4)
    logged, answered, earlier = len(guild.log.bot_posts), len(guild.general.bot_posts), 2
    fake.rate_limits = rate_limit_scale
    raiders = [guild.add_member(f"raider{number}") for number in range(60)]
    channels = [guild.general, guild.add_channel("games"), guild.add_channel("art")]
    flood = [channels[n % 3].post(raiders[n % 60], f"{HATEFUL} {n}") for n in range(raid_size)]
    await bot.settle()
    fake.rate_limits = None
    assert all(message.deleted for message in flood)
    assert len(await bot.cases()) == earlier + raid_size
    assert Counter(len(raider.timeouts) for raider in raiders) == {1: 60}
    assert len(guild.log.bot_posts) - logged <= 10 and len(guild.general.bot_posts) == answered

    # A mistake, appealed, and put right after a restart.
    skip_ahead(days=5)
    await bot.settle()
    before_the_mistake = set(await ciphertexts(bot))
    assert (await post(guild.member, f"someone told me {HATEFUL}")).deleted
    card = guild.log.bot_posts[-1]
    await fake.submit(
        await fake.press(guild.member, guild.general.bot_posts[-1], "Appeal"), "I quoted"
    )
    await bot.settle()
    await bot.restart()
    assert guild.member.timed_out
    await fake.press(guild.moderator, card, "Not hate")
    await bot.settle()
    assert not guild.member.timed_out and "Live strikes: 0" in card.text

    # A new term.
    skip_ahead(days=5)
    theirs = set(await ciphertexts(bot)) - before_the_mistake
    await admin("words add", term="glorp", action="delete")
    assert (await post(guild.add_member("newcomer"), "such a g l 0 r p")).deleted

    # An erasure.
    assert theirs and on_disk(bot, theirs)
    question = await fake.press(
        guild.member, await fake.slash(guild.member, guild.general, "privacy"), "Erase"
    )
    await fake.press(guild.member, question, "Yes, erase")
    await bot.settle()
    assert not on_disk(bot, theirs)
    assert "dreadful" not in card.text and str(guild.member.id) not in card.text
    assert {request.status for request in fake.refused} <= {429}
