"""Routes about guilds, their channels and their members."""

from datetime import datetime, timedelta

from .errors import Refusal, require
from .ids import made_at, now
from .lookup import channel_of, found, guild_of, member_of, need


def get_guild(fake, request):
    guild = guild_of(fake, request)
    return {**guild.payload(), "approximate_member_count": len(guild.members)}


def get_roles(fake, request):
    return guild_of(fake, request).payload()["roles"]


def get_channels(fake, request):
    return guild_of(fake, request).channel_payloads()


def get_active_threads(fake, request):
    return {"threads": guild_of(fake, request).thread_payloads(), "members": []}


def get_archived_threads(fake, request):
    channel = channel_of(fake, request)
    need(channel, "read_message_history", 50001)
    before = datetime.fromisoformat(request.query.get("before", now().isoformat()))
    children = [each for each in channel.guild.channels.values() if each.parent is channel]
    threads = [
        thread.payload()
        for thread in sorted(children, key=lambda each: each.archive_changed_at, reverse=True)
        if thread.kind == "thread" and thread.archived and thread.archive_changed_at < before
    ]
    limit = int(request.query.get("limit", 50))
    return {"threads": threads[:limit], "members": [], "has_more": len(threads) > limit}


def get_channel(fake, request):
    return channel_of(fake, request).payload()


def get_member(fake, request):
    return member_of(fake, request).payload()


def get_thread_member(fake, request):
    thread = channel_of(fake, request)
    found(thread.is_thread, 50024)
    found(thread.guild.members.get(request.ids["user"]) in thread.members, 10007)
    return {
        "id": str(thread.id),
        "user_id": str(request.ids["user"]),
        "join_timestamp": made_at(thread.id).isoformat(),
        "flags": 0,
    }


def edit_member(fake, request):
    if request.body.keys() != {"communication_disabled_until"}:
        raise NotImplementedError(f"the fake edits only timeouts, not {list(request.body)}")
    member = member_of(fake, request)
    me = member.guild.me
    if not me.can("moderate_members") or member.can("administrator") or member.rank >= me.rank:
        raise Refusal(50013)
    until = request.body["communication_disabled_until"]
    until = until and datetime.fromisoformat(until)
    in_range = not until or until <= now() + timedelta(days=28)
    require(in_range, "communication_disabled_until", "Must be within 28 days.")
    member.timed_out_until = until
    member.timeouts.append(until)
    return member.payload()


ROUTES = [
    ("GET", "/guilds/{guild}", get_guild),
    ("GET", "/guilds/{guild}/roles", get_roles),
    ("GET", "/guilds/{guild}/channels", get_channels),
    ("GET", "/guilds/{guild}/threads/active", get_active_threads),
    ("GET", "/guilds/{guild}/members/{user}", get_member),
    ("PATCH", "/guilds/{guild}/members/{user}", edit_member),
    ("GET", "/channels/{channel}", get_channel),
    ("GET", "/channels/{channel}/threads/archived/public", get_archived_threads),
    ("GET", "/channels/{channel}/thread-members/{user}", get_thread_member),
]
