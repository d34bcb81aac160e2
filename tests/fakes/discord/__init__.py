"""A stateful Discord on loopback, gateway and REST, for the real discord.py to talk to.

    async with FakeDiscord() as fake:
        guild = fake.add_guild()
        ...  # start the bot, in this process or another, on fake.api_url, .gateway_url and .token
        await fake.connected()
        await fake.slash(guild.admin, guild.general, "setup", log_channel=guild.log)
        message = guild.general.post(guild.member, "some text")
        await fake.until(lambda: message.deleted)
        cards = await fake.until(lambda: guild.log.bot_posts)
        assert not fake.refused and not fake.unknown

Only waiting needs `await`. Objects are live: a message shows its latest edit. IDs are ints.
Permissions have discord.py's names. The bot is held to Discord's rules, but members are not: anyone
may post, run a command or press a button, as when a server overrides a command's default
permissions, so the bot's own checks are what a test sees.

Guilds
    fake.add_guild(name, with_bot=True, shard=0) comes with:
        .general, and .log (private to staff and the bot)
        .owner, .admin (Manage Server), .moderator (Manage Messages), .member, .me (the bot)
        .admin_role (position 30), .moderator_role (20), .bot_role (10), .everyone
    guild.add_bot(permissions), .remove_bot(), .set_available(False) for an outage of one server
    guild.add_member(name or someone from another guild, roles=[], nick=, bot=), .add_webhook(name)
    guild.add_role(name, position=1, mentionable=, administrator=True, ...)
    guild.add_channel(name, "text" | "news" | "voice" | "forum" | "category", category=, private=)
    role.edit(position=, manage_messages=False, ...), .delete()
    member.add_role(role), .remove_role(role), .leave(), .close_dms(), .dm (a channel)
    member.nick and .timed_out_until can be set; .timed_out; .timeouts (all that the bot set)
    channel.overwrite(role or member, view_channel=False, ...), .rename(name), .delete()
    channel.start_thread(author, name, private=), thread.invite(member), .archive(locked=)

Messages
    channel.post(author, content, files=[File(name, data, description)], stickers=[name],
                 poll=[question, *answers], embeds=[dict], components=[dict], flags=COMPONENTS_V2,
                 age=timedelta)                        the author: a member, a bot or a webhook
    channel.forward(author, message), .post_through_app(member, text), .automod_alert(member, text)
    channel.messages (those still there), .bot_posts (deleted ones too; never ephemeral ones)
    message.reply(author, content), .edit(content), .pin(), .add_link_preview(title), .delete()
    message.text (content, text displays and embeds together), .content, .embeds, .fields, .files,
        .buttons (enabled labels), .selects, .ephemeral, .deleted, .edits, .reply_to, .link,
        .pings (a set of members, roles, "@everyone" and "@here"; an edit pings nobody)

Interactions return the bot's first answer (after a defer, the follow-up or edit): a Message or a
Modal. A new message's `.interaction.replies` has the later ones. They raise Impossible for what
Discord's client would not send, and NoAnswer after `fake.interaction_deadline` (3 s).
    await fake.slash(member, channel or member.dm, "policy set", option=value, ...)
    await fake.autocomplete(member, channel, "words remove", term="ab")     the values offered
    await fake.press(member, message, label)
    await fake.select(member, message, *labels, values, channels or roles, placeholder=)
    await fake.message_menu(member, message, name), .user_menu(member, channel, target, name)
    await fake.submit(modal, *values)                                       modal.title, .inputs
    fake.commands                                                           as the bot synced them

Requests. A route is named after its function in routes_*.py: send_message, edit_message,
delete_message, bulk_delete, history, edit_member, get_member, open_dm, interaction_callback...
    fake.requests, .refused, .calls(route)     each has .route, .ids, .body, .reason, .status, .code
    fake.unknown (routes that the fake lacks), .downloads
    fake.before_request = hook     takes the request; may be async, assert, or raise Refusal(code)
    fake.fail(route, 503, times=2), .fail(route, code=50013), .fail(route, 429), .heal()
    fake.fail(route, 503, after_serving=True)      the call takes effect, but its reply is an error
    fake.slow(route, seconds, times=1)
    fake.rate_limits = 0.1         Discord's limits, in windows a tenth as long; None is off
discord.py itself retries 500, 502 and 504 after a second or more; it raises a 503 at once.

The gateway
    FakeDiscord(content_intent=False, shard_count=2)
    async with fake.gateway.outage(resumable=True): ...    what happens inside is replayed, or lost
    await fake.gateway.drop(code)
    fake.gateway.bad_dials = ["refuse", "hang up"]         how the next connections fail
    fake.gateway.identifies, .resumes, .connected_shards, .identifies_left (can be set)
Events sent before the bot connects are lost, as on Discord. discord.py waits five seconds before
each identify but its first, unless `before_identify_hook` is overridden.
"""

from .errors import Impossible, NoAnswer, Refusal
from .messages import COMPONENTS_V2, File
from .permissions import INVITE
from .server import FakeDiscord

__all__ = ["COMPONENTS_V2", "INVITE", "FakeDiscord", "File", "Impossible", "NoAnswer", "Refusal"]
