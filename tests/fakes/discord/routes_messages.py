"""Routes that send, read, edit and delete messages."""

from datetime import timedelta

from .errors import Refusal, require, require_unique
from .ids import made_at, now
from .limits import checked_parts
from .lookup import channel_of, found, live_message, message_of, need
from .messages import EPHEMERAL, Message, MessageType

NONCE_LIFE = timedelta(minutes=2)  # Discord promises only "the past few minutes"
BULK_AGE_LIMIT = timedelta(days=14)


def send_message(fake, request):
    channel, body = channel_of(fake, request), request.body
    _check_may_send(fake, channel)
    _check_may_include(channel, request)
    parts = checked_parts(request)
    parts["flags"] &= ~EPHEMERAL  # only an interaction's answer can be private

    nonce = body.get("nonce")
    earlier = fake.nonces.get(nonce) if body.get("enforce_nonce") else None
    if earlier and now() - made_at(earlier.id) < NONCE_LIFE:
        return earlier.payload()
    message = Message(
        channel,
        channel.guild.me if channel.guild else fake.bot,
        reply_to=_answered(channel, body.get("message_reference")),
        allowed_mentions=body.get("allowed_mentions"),
        **parts,
    )
    if nonce is not None:
        fake.nonces[nonce] = message
    return message.publish().payload()


def _check_may_send(fake, channel):
    if channel.kind in ("category", "forum"):
        raise Refusal(50008)
    need(channel, channel.send_permission)
    if channel.locked:
        need(channel, "manage_threads", 160005)
    if not channel.guild:
        if not any(channel.owner.id in guild.members for guild in fake.joined_guilds):
            raise Refusal(50278)
        if channel.owner.bot or not channel.owner.dms_open:
            raise Refusal(50007)


def _check_may_include(channel, request):
    if request.body.get("embeds"):
        need(channel, "embed_links")
    if request.files:
        need(channel, "attach_files")


def _answered(channel, reference):
    if not reference:
        return None
    if reference.get("type"):
        raise NotImplementedError("the fake does not let the bot forward messages")
    need(channel, "read_message_history", 160002)
    message = live_message(channel, reference["message_id"])
    optional = reference.get("fail_if_not_exists") is False
    require(message or optional, "message_reference", "Unknown message")
    return message


def get_message(fake, request):
    need(channel_of(fake, request), "read_message_history", 50001)
    return message_of(fake, request).payload()


def history(fake, request):
    channel, query = channel_of(fake, request), request.query
    limit = int(query.get("limit", 50))
    require(1 <= limit <= 100, "limit", "Must be 1 to 100.")
    if channel.kind in ("category", "forum") or not channel.bot_can("read_message_history"):
        return []
    messages = channel.messages
    if "after" in query:
        page = [m for m in messages if m.id > int(query["after"])][:limit]
    elif "around" in query:
        start = max(sum(m.id < int(query["around"]) for m in messages) - limit // 2, 0)
        page = messages[start : start + limit]
    else:
        page = [m for m in messages if m.id < int(query.get("before", 1 << 64))][-limit:]
    return [message.payload() for message in reversed(page)]


def edit_message(fake, request):
    message = message_of(fake, request)
    if message.author.user is not fake.bot:
        raise Refusal(50005)
    if message.channel.archived:
        raise Refusal(50083)
    _check_may_include(message.channel, request)
    message.edit(**checked_parts(request, message))
    for interaction in fake.interactions.values():
        # A press that was deferred can be answered by editing its message this way too.
        if interaction.original is message and not interaction.replies:
            interaction.replies.append(message)
    return message.payload()


def delete_message(fake, request):
    message = message_of(fake, request)
    if message.author.user is not fake.bot:
        _check_may_delete(message.channel)
    if message.type == MessageType.RENAMED:
        raise Refusal(50021)
    message.delete()


def bulk_delete(fake, request):
    channel = channel_of(fake, request)
    _check_may_delete(channel)
    ids = [int(id) for id in request.body["messages"]]
    found(2 <= len(ids) <= 100, 50016)
    require_unique("messages", ids)
    if now() - made_at(min(ids)) > BULK_AGE_LIMIT:
        raise Refusal(50034)
    messages = [message for id in ids if (message := live_message(channel, id))]
    for message in messages:
        message.delete(announce=False)
    gone = {"ids": [str(message.id) for message in messages], "channel_id": str(channel.id)}
    channel.dispatch("MESSAGE_DELETE_BULK", gone)


def _check_may_delete(channel):
    found(channel.guild, 50003)
    need(channel, "manage_messages")
    if channel.archived and channel.locked:
        raise Refusal(50083)


ROUTES = [
    ("POST", "/channels/{channel}/messages", send_message),
    ("GET", "/channels/{channel}/messages", history),
    ("POST", "/channels/{channel}/messages/bulk-delete", bulk_delete),
    ("GET", "/channels/{channel}/messages/{message}", get_message),
    ("PATCH", "/channels/{channel}/messages/{message}", edit_message),
    ("DELETE", "/channels/{channel}/messages/{message}", delete_message),
]
