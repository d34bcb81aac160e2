"""The fake Discord works with the real discord.py, and refuses what Discord refuses."""

import asyncio
import contextlib
import io
import random
from datetime import timedelta

import discord
import pytest
import yarl
from discord import app_commands, ui

from tests.fakes.discord import COMPONENTS_V2, FakeDiscord, File, Impossible, NoAnswer, permissions


class Client(discord.AutoShardedClient):
    def __init__(self):
        super().__init__(intents=discord.Intents(33281), guild_ready_timeout=0.01)
        self.tree = app_commands.CommandTree(self)
        self.seen, self.edited, self.joined = {}, [], []

    async def before_identify_hook(self, shard_id, *, initial=False):
        pass

    async def on_message(self, message):
        self.seen[message.id] = message

    async def on_raw_message_edit(self, payload):
        self.edited.append(payload.message)

    async def on_guild_join(self, guild):
        self.joined.append(guild.id)


@contextlib.asynccontextmanager
async def running(fake):
    async with Client() as client:
        task = asyncio.create_task(client.start(fake.token))
        await fake.until(lambda: client.is_ready() or task.done())
        yield client
    await task


@pytest.fixture
async def fake(monkeypatch):
    async with FakeDiscord() as fake:
        monkeypatch.setattr(discord.http.Route, "BASE", fake.api_url)
        gateway = yarl.URL(fake.gateway_url)
        monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)
        yield fake
    assert not fake.unknown


@pytest.fixture
def guild(fake):
    return fake.add_guild()


@pytest.fixture
async def client(fake, guild):
    async with running(fake) as client:
        yield client


@pytest.fixture
def general(client, guild):
    return client.get_channel(guild.general.id)


@pytest.fixture
def heard(fake, client):
    return lambda message: fake.until(lambda: client.seen.get(message.id))


async def refusal(call):
    with pytest.raises(discord.HTTPException) as caught:
        await call
    return caught.value.status, caught.value.code


def view_of(*items):
    view = ui.View()
    for item in items:
        view.add_item(item)
    return view


async def test_a_wrong_token_and_a_missing_intent_are_refused(fake):
    async with Client() as client:
        with pytest.raises(discord.LoginFailure):
            await client.start("wrong")
    async with Client() as client:
        await client.login(fake.token)
        fake.token = "reset"
        client.shard_count = 1
        with pytest.raises(discord.ConnectionClosed, match="4004"):
            await client.connect()
    fake.content_intent = False
    async with Client() as client:
        with pytest.raises(discord.PrivilegedIntentsRequired):
            await client.start(fake.token)


async def test_every_kind_of_post_reaches_the_client(fake, guild, client, heard):
    channel, ann = guild.general, guild.add_member("ann", nick="Annie")
    first = channel.post(ann, "hi", files=[File("a b.txt", b"body")], stickers=["wave"])
    got = await heard(first)
    assert (got.content, got.author.nick, got.stickers[0].name) == ("hi", "Annie", "wave")
    assert await got.attachments[0].read() == b"body"
    assert abs(discord.utils.utcnow() - got.created_at) < timedelta(minutes=1)
    assert (await heard(first.reply(ann, "re"))).reference.resolved.content == "hi"
    assert (await heard(channel.forward(ann, first))).message_snapshots[0].content == "hi"
    assert (await heard(channel.post(ann, poll=["Tea?", "yes"]))).poll.answers[0].text == "yes"
    assert (await heard(channel.post(guild.add_webhook(), "x"))).webhook_id
    assert (await heard(channel.post_through_app(ann, "x"))).interaction_metadata.user.id == ann.id
    assert (await heard(channel.automod_alert(ann, "x"))).is_system()
    display = channel.post(ann, components=[{"type": 10, "content": "v2"}], flags=COMPONENTS_V2)
    assert (await heard(display)).components[0].content == "v2"
    thread = guild.add_channel("help", "forum").start_thread(ann, "Title", "opening")
    assert (await heard(thread.messages[0])).channel.name == "Title"
    thread.rename("Other")
    assert (await heard(thread.messages[-1])).channel.name == "Other"

    first.add_link_preview("A page")
    first.pin()
    first.edit("changed")
    await fake.until(lambda: len(client.edited) == 3)
    assert [bool(message.edited_at) for message in client.edited] == [False, False, True]

    unseen = channel.start_thread(ann, "Secret", private=True).post(ann, "psst")
    await heard(channel.post(ann, "last"))
    assert unseen.id not in client.seen


async def test_permissions_agree_with_discord_py(fake, guild, client, heard):
    rng, names = random.Random(1), ["view_channel", "send_messages", "embed_links"]
    extra = guild.add_role("extra")
    guild.me.add_role(extra)
    channels = [guild.add_channel(f"c{number}") for number in range(60)]
    for channel in channels:
        for target in (guild.everyone, guild.bot_role, extra, guild.me):
            channel.overwrite(target, **{name: rng.choice([True, False, None]) for name in names})
    await heard(guild.general.post(guild.member, "done"))
    mask = permissions.bits(*names, "manage_messages")
    for channel in channels:
        theirs = client.get_channel(channel.id)
        assert theirs.permissions_for(theirs.guild.me).value & mask == (
            channel.permissions_of(guild.me) & mask
        )


async def test_joining_leaving_and_reading_a_guild(fake, guild, client):
    other = fake.add_guild("Other")
    await fake.until(lambda: client.joined == [other.id])
    assert [member.id for member in client.get_guild(other.id).members] == [fake.bot.id]
    assert {found.id async for found in client.fetch_guilds()} == {guild.id, other.id}
    assert len(await (await client.fetch_guild(other.id)).fetch_channels()) == 2
    other.remove_bot()
    await fake.until(lambda: not client.get_guild(other.id))
    assert await refusal(client.fetch_channel(other.general.id)) == (403, 50001)
    guild.log.delete()
    assert await refusal(client.fetch_channel(guild.log.id)) == (404, 10003)


async def test_sending_editing_pings_and_nonces(guild, general, heard):
    text = f"{guild.member.mention} {guild.admin_role.mention} @everyone"
    sent = await general.send(text, file=discord.File(io.BytesIO(b"1,2"), "a.csv"), nonce=7)
    assert (await general.send(text, nonce=7)).id == sent.id
    await general.send(text, allowed_mentions=discord.AllowedMentions.none())
    await sent.edit(content="new", embed=discord.Embed(title="Card"))
    loud, quiet = guild.general.bot_posts
    assert (loud.pings, quiet.pings) == ({guild.member}, set())
    assert (loud.text, loud.files[0].text) == ("new\nCard", "1,2")
    assert (await heard(quiet)).author.bot


async def test_bad_messages_are_refused(guild, general):
    await general.send("😀" * 2000)
    assert await refusal(general.send(" ")) == (400, 50006)
    for parts in (
        {"content": "x" * 2001},
        {"embed": discord.Embed().add_field(name="a", value="x" * 1025)},
        {"embeds": [discord.Embed(description="x" * 3001)] * 2},
        {"view": view_of(ui.Button(label="a", custom_id="x" * 101))},
        {"view": view_of(*(ui.Button(label=label, custom_id="same") for label in "ab"))},
        {"content": "re", "reference": general.get_partial_message(1)},
    ):
        assert await refusal(general.send(**parts)) == (400, 50035)
    target = general.get_partial_message(guild.general.post(guild.member, "hi").id)
    guild.general.overwrite(
        guild.me, embed_links=False, read_message_history=False, manage_messages=False
    )
    assert await refusal(general.send(embed=discord.Embed(title="a"))) == (403, 50013)
    assert await refusal(target.reply("re")) == (403, 160002)
    assert await refusal(target.delete()) == (403, 50013)


async def test_history_and_deleting(guild, general):
    old = guild.general.post(guild.member, "old", age=timedelta(days=15))
    posts = [guild.general.post(guild.member, str(number)) for number in range(150)]
    after = general.history(limit=None, after=discord.Object(old.id))
    assert [message.id async for message in after] == [post.id for post in posts]
    assert await refusal(general.delete_messages([old, posts[0]])) == (400, 50034)
    await general.delete_messages(posts[:100])
    assert guild.general.messages == [old, *posts[100:]]
    assert await refusal(general.get_partial_message(posts[0].id).delete()) == (404, 10008)


async def test_timeouts_and_dms(guild, client):
    fetch, hour = client.get_guild(guild.id).fetch_member, timedelta(hours=1)
    member = await fetch(guild.member.id)
    await member.timeout(hour)
    assert guild.member.timed_out
    assert await refusal(member.timeout(timedelta(days=29))) == (400, 50035)
    administrator = guild.add_member(roles=[guild.add_role("low", administrator=True)])
    for protected in (guild.owner, guild.moderator, administrator):
        assert await refusal((await fetch(protected.id)).timeout(hour)) == (403, 50013)
    await member.send("hello")
    assert guild.member.dm.messages[0].text == "hello"
    guild.member.close_dms()
    assert await refusal(member.send("again")) == (403, 50007)
    guild.member.leave()
    assert await refusal(member.timeout(None)) == (404, 10007)


async def test_slash_commands(fake, guild, client):
    group = app_commands.Group(name="policy", description="Policy", guild_only=True)

    @group.command(name="set")
    async def set_(
        interaction,
        where: discord.TextChannel,
        who: discord.Member,
        role: discord.Role,
        file: discord.Attachment,
        level: app_commands.Range[int, 1, 3] = 1,
    ):
        await interaction.response.defer(ephemeral=True)
        body = (await file.read()).decode()
        await interaction.followup.send(f"{where} {who} {role} {body} {level}")

    @client.tree.command()
    async def twice(interaction):
        await interaction.response.send_message("once")
        interaction.response._response_type = None
        await refusal(interaction.response.send_message("twice"))

    client.tree.add_command(group)
    await client.tree.sync()
    options = {"where": guild.log, "who": guild.member, "role": guild.admin_role}
    options["file"] = File("a.txt", b"body")
    answer = await fake.slash(guild.admin, guild.general, "policy set", **options, level=2)
    assert (answer.text, answer.ephemeral) == ("mod-log member Admins body 2", True)
    with pytest.raises(Impossible):
        await fake.slash(guild.admin, guild.general, "policy set", **options, level=4)
    with pytest.raises(Impossible):
        await fake.slash(guild.admin, guild.admin.dm, "policy set", **options)
    assert (await fake.slash(guild.member, guild.member.dm, "twice")).text == "once"
    await fake.until(lambda: [request.code for request in fake.refused] == [40060])

    fake.interaction_deadline = 0
    with pytest.raises(NoAnswer):
        await fake.slash(guild.member, guild.general, "twice")
    await fake.until(lambda: fake.refused[-1].code == 10062)

    twice.description = "x" * 101
    assert await refusal(client.tree.sync()) == (400, 50035)


async def test_menus_buttons_selects_and_modals(fake, guild, client):
    class Why(ui.Modal, title="Why?"):
        reason = ui.Label(text="Reason", component=ui.TextInput())

        async def on_submit(self, interaction):
            await interaction.response.edit_message(content=self.reason.component.value, view=None)

    class Card(ui.View):
        @ui.button(label="Appeal")
        async def appeal(self, interaction, button):
            await interaction.response.send_modal(Why())

        @ui.select(cls=ui.ChannelSelect)
        async def choose(self, interaction, select):
            await interaction.response.defer()
            await interaction.edit_original_response(content=select.values[0].name)

    @client.tree.context_menu(name="Report")
    async def report(interaction, message: discord.Message):
        await interaction.response.send_message(message.content, view=Card(), ephemeral=True)

    await client.tree.sync()
    member = guild.member
    card = await fake.message_menu(member, guild.general.post(guild.owner, "rude"), "Report")
    assert (card.text, card.buttons) == ("rude", ["Appeal"])
    assert (await fake.select(member, card, guild.log)).text == "mod-log"
    modal = await fake.press(member, card, "Appeal")
    assert await fake.submit(modal, "a joke") is card
    assert (card.text, card.buttons, card.ephemeral) == ("a joke", [], True)


async def test_faults_hooks_and_rate_limits(fake, guild, general):
    routes = []
    fake.before_request = lambda request: routes.append(request.route)
    fake.fail("send_message", 429)
    fake.fail("send_message", 503, after_serving=True)
    assert await refusal(general.send("lost reply")) == (503, 0)
    assert (routes, len(guild.general.messages)) == (["send_message"] * 2, 1)

    fake.rate_limits = 1000
    for number in range(4):
        await general.send(str(number))
    async with Client() as rival:
        await rival.login(fake.token)
        rival.http.max_ratelimit_timeout = 30
        same_channel = rival.get_partial_messageable(general.id)
        await same_channel.send("the fifth")
        with pytest.raises(discord.RateLimited):
            await same_channel.send("one too many")
    assert (len(guild.general.messages), fake.refused[-1].status) == (6, 429)


async def test_a_resume_replays_and_a_new_session_does_not(fake, guild, client, heard):
    async with fake.gateway.outage():
        replayed = guild.general.post(guild.member, "kept")
    await heard(replayed)
    assert (fake.gateway.identifies, fake.gateway.resumes) == (1, 1)
    async with fake.gateway.outage(resumable=False):
        lost = guild.general.post(guild.member, "lost")
    await fake.connected()
    await heard(guild.general.post(guild.member, "after"))
    assert lost.id not in client.seen


async def test_a_restarted_bot_gets_the_guilds_of_every_shard(fake):
    fake.gateway.shard_count = 2
    shards = {fake.add_guild(shard=shard).id: shard for shard in (0, 1)}
    for _ in range(2):
        async with running(fake) as client:
            assert {guild.id: guild.shard_id for guild in client.guilds} == shards
        await fake.until(lambda: not fake.gateway.connected_shards)
    assert fake.gateway.identifies_left == 996
