"""Routes through which the bot answers an interaction. They need no channel permissions."""

from dataclasses import replace

from .errors import Refusal, require, require_length
from .interactions import AUTOCOMPLETE, COMMAND, MODAL_SUBMIT, Modal
from .limits import check_modal, checked_parts
from .lookup import found
from .mentions import pinged_by
from .messages import EPHEMERAL, LOADING, Message, MessageType

REPLY, DEFER, DEFER_UPDATE, UPDATE, CHOICES, MODAL = 4, 5, 6, 7, 8, 9
TOKEN_LIFE = 15 * 60


def interaction_callback(fake, request):
    interaction = found(fake.interactions.get(request.ids["token"]), 10062)
    if interaction.acknowledged:
        raise Refusal(40060)
    if interaction.age > fake.interaction_deadline:
        raise Refusal(10062)
    kind, data = request.body["type"], request.body.get("data") or {}
    require(kind in _allowed_callbacks(interaction), "type", "Not valid for this interaction.")
    request = replace(request, body=data)

    if kind == REPLY:
        interaction.original = _reply(interaction, request)
    elif kind == DEFER:
        interaction.original = _post(interaction, flags=data.get("flags", 0) & EPHEMERAL | LOADING)
    elif kind == DEFER_UPDATE:
        interaction.original = interaction.message
    elif kind == UPDATE:
        interaction.original = _edit(interaction, _live(interaction.message), request)
    elif kind == CHOICES:
        require_length("choices", data["choices"], 25)
        for choice in data["choices"]:
            require_length("choices.name", choice["name"], 100, 1)
            require_length("choices.value", str(choice["value"]), 100)
        interaction.replies.append([choice["value"] for choice in data["choices"]])
    else:
        check_modal(data)
        modal = Modal(data["title"], data["custom_id"], data["components"], interaction)
        interaction.replies.append(modal)
    interaction.acknowledged = True
    if request.query.get("with_response", "").lower() in ("1", "true"):
        return _callback_result(interaction, kind)
    return None


def _allowed_callbacks(interaction):
    if interaction.type == AUTOCOMPLETE:
        return {CHOICES}
    updates = {DEFER_UPDATE, UPDATE} if interaction.message else set()
    # Deferring an update also dismisses a modal that no message opened.
    return {REPLY, DEFER, DEFER_UPDATE if interaction.type == MODAL_SUBMIT else MODAL, *updates}


def _callback_result(interaction, kind):
    summary, resource = {"id": str(interaction.id), "type": interaction.type}, {"type": kind}
    if message := interaction.original:
        summary |= {
            "response_message_id": str(message.id),
            "response_message_loading": bool(message.flags & LOADING),
            "response_message_ephemeral": message.ephemeral,
        }
        if kind in (REPLY, UPDATE):
            resource["message"] = message.payload()
    return {"interaction": summary, "resource": resource}


def follow_up(fake, request):
    interaction = _acknowledged(fake, request)
    original = interaction.original
    if original and original.flags & LOADING and not original.deleted:
        return _edit(interaction, original, request).payload()
    return _reply(interaction, request).payload()


def get_response(fake, request):
    return _response(_acknowledged(fake, request), request).payload()


def edit_response(fake, request):
    interaction = _acknowledged(fake, request)
    return _edit(interaction, _response(interaction, request), request).payload()


def delete_response(fake, request):
    _response(_acknowledged(fake, request), request).delete()


def _acknowledged(fake, request):
    interaction = fake.interactions.get(request.ids["token"])
    found(interaction and interaction.acknowledged, 10015)
    if interaction.age > TOKEN_LIFE:
        raise Refusal(50027)
    return interaction


def _response(interaction, request):
    own = {m.id: m for m in (interaction.original, *interaction.replies) if isinstance(m, Message)}
    return _live({**own, "@original": interaction.original}.get(request.ids["message"]))


def _live(message):
    return found(message and not message.deleted and message, 10008)


def _allowed_mentions(request):
    allowed = request.body.get("allowed_mentions")
    return {"parse": ["users"]} if allowed is None else allowed


def _post(interaction, **parts):
    channel = interaction.channel
    bot = channel.fake.bot
    if interaction.type == COMMAND:
        is_menu = "target_id" in interaction.data
        parts["type"] = MessageType.MENU_COMMAND if is_menu else MessageType.COMMAND
    message = Message(
        channel,
        (channel.guild and channel.guild.me) or bot,
        webhook_id=str(bot.id),
        application_id=str(bot.id),
        interaction_metadata=interaction.metadata(),
        **parts,
    )
    message.interaction = interaction
    return message.publish()


def _reply(interaction, request):
    parts = checked_parts(request)
    message = _post(interaction, allowed_mentions=_allowed_mentions(request), **parts)
    interaction.replies.append(message)
    return message


def _edit(interaction, message, request):
    parts = checked_parts(request, message)
    was_loading = message.flags & LOADING
    # Whether a message is private was fixed when it was made, even if that was by a defer.
    parts["flags"] = parts["flags"] & ~(EPHEMERAL | LOADING) | message.flags & EPHEMERAL
    message.edit(**parts)
    if was_loading:
        message.pings = pinged_by(message, _allowed_mentions(request))
    if message not in interaction.replies:
        interaction.replies.append(message)
    return message


_RESPONSE = "/webhooks/{application}/{token}/messages/{message}"
ROUTES = [
    ("POST", "/interactions/{interaction}/{token}/callback", interaction_callback),
    ("POST", "/webhooks/{application}/{token}", follow_up),
    ("GET", _RESPONSE, get_response),
    ("PATCH", _RESPONSE, edit_response),
    ("DELETE", _RESPONSE, delete_response),
]
