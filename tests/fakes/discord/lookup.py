"""Finding what a request names, as far as the bot has access to it."""

from .errors import Refusal


def found(thing, code):
    if not thing:
        raise Refusal(code)
    return thing


def guild_of(fake, request):
    guild = fake.guilds.get(request.ids["guild"])
    return found(guild and guild.me and guild, 10004)


def member_of(fake, request):
    return found(guild_of(fake, request).members.get(request.ids["user"]), 10007)


def channel_of(fake, request):
    channel = found(fake.channels.get(request.ids["channel"]), 10003)
    need(channel, "view_channel", 50001)
    return channel


def live_message(channel, id):
    message = channel.history.get(int(id))
    return message if message and not message.deleted else None


def message_of(fake, request):
    return found(live_message(channel_of(fake, request), request.ids["message"]), 10008)


def need(channel, permission, code=50013):
    if not channel.bot_can(permission):
        raise Refusal(code)
