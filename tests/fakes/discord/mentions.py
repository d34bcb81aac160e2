"""Whom a new message notifies."""

import re

_MENTION = re.compile(r"<@!?(?P<users>\d+)>|<@&(?P<roles>\d+)>|(?P<everyone>@everyone|@here)")
_UNRESTRICTED = {"parse": ["users", "roles", "everyone"], "replied_user": True}


def pinged_by(message, allowed):
    """Members (users in a DM), roles, "@everyone" and "@here". Markdown shields nothing."""
    allowed = _UNRESTRICTED if allowed is None else allowed
    channel, guild = message.channel, message.channel.guild
    people = guild.members if guild else channel.fake.users
    pinged = set()
    if message.reply_to and allowed.get("replied_user"):
        pinged.add(people.get(message.reply_to.author.id))
    for match in _MENTION.finditer(message.body):
        kind = match.lastgroup
        target = match[kind]
        if kind not in allowed.get("parse", ()) and target not in map(str, allowed.get(kind, ())):
            continue
        may_ping_all = channel.can(message.author, "mention_everyone")
        if kind == "users":
            pinged.add(people.get(int(target)))
        elif kind == "everyone":
            pinged.add(target if may_ping_all else None)
        elif guild and (role := guild.roles.get(int(target))):
            pinged.add(role if role.mentionable or may_ping_all else None)
    return pinged - {None}
