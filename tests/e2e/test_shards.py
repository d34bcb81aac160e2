"""Several processes, each with its own shards."""

from collections import Counter
from random import Random

import pytest

from bot.errors import UserError
from bot.platforms.discord.access import community_id
from tests.e2e.processes import Traffic, process_like
from tests.fakes.x import FakeX
from tests.support import HATEFUL

FIRST = {"shard_count": 2, "shard_ids": [0]}
SECOND = {"shard_count": 2, "shard_ids": [1]}


@pytest.fixture
def guilds(fake):
    fake.gateway.shard_count = 2
    return [fake.add_guild(shard=0), fake.add_guild(shard=1)]


async def test_one_of_two_processes_on_postgresql_is_killed(
    postgres_url, idle_bot, fake, guilds, redial_at_once
):
    bot, traffic = idle_bot, Traffic(guilds, Random(2))
    await bot.start(database_url=postgres_url)
    await traffic.set_up(bot)
    fake.requests.clear()

    def is_done(guild):
        return all(post.author.timeouts for post in traffic.hate if post.channel.guild is guild)

    async with process_like(bot, 3, **FIRST):
        async with process_like(bot, 3, **SECOND):
            await fake.connected()
            await traffic.flow(1)
        await traffic.flow(1)
        await fake.until(lambda: is_done(guilds[0]))
        assert not is_done(guilds[1])
        async with process_like(bot, 3, **SECOND):
            await traffic.flow(0.5)
            await fake.until(lambda: is_done(guilds[1]))
        deletions = Counter(
            int(id)
            for call in fake.calls("delete_message") + fake.calls("bulk_delete")
            if fake.channels[call.ids["channel"]].guild is guilds[0]
            for id in call.body.get("messages") or [call.ids["message"]]
        )
    assert set(deletions.values()) == {1} and len(fake.calls("sync_commands")) == 1
    await fake.until(lambda: not fake.gateway.connected_shards)
    await bot.start(database_url=postgres_url)
    await traffic.check_all_is_done_once(bot)


async def test_a_process_leaves_the_steps_of_other_shards_alone(idle_bot, fake, guilds):
    await idle_bot.start(discord=SECOND)
    for guild in guilds:
        await idle_bot.moderation.communities.update(community_id(guild.id))
        await idle_bot.change(guild, log_channel=str(guild.log.id))
        await idle_bot.moderation.warn(community_id(guild.id), "A note", "Hello")
    await idle_bot.settle()
    assert [len(guild.log.bot_posts) for guild in guilds] == [0, 1]
    await idle_bot.stop()
    await idle_bot.start(discord=FIRST)
    await idle_bot.settle()  # Neither put off nor leased, so it is due at once.
    assert [len(guild.log.bot_posts) for guild in guilds] == [1, 1]


async def test_x_cards_and_the_dashboard_reach_a_server_on_another_shard(idle_bot, fake, guilds):
    far = guilds[1]
    async with FakeX() as x:
        feed = {"api_url": x.api_url, "keywords": ["people"], "discord_channel": far.log.id}
        await idle_bot.start(secrets=x.secrets, x=feed, discord=FIRST)
        await x.connected()
        reply = x.reply(HATEFUL)
        await fake.until(lambda: any(str(reply.id) in post.text for post in far.log.bot_posts))

        await idle_bot.moderation.communities.update(community_id(far.id))
        view_of = idle_bot.app.discord.moderator_view
        seen = await view_of(community_id(far.id), str(far.moderator.id))
        assert str(far.log.id) in seen.channel_ids
        with pytest.raises(UserError, match="Only moderators"):
            await view_of(community_id(far.id), str(far.member.id))
        await idle_bot.stop()
