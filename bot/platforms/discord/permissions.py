"""The permissions that the bot needs, and which of them a server withholds."""

import discord

from bot.domain.settings import Settings

INVITE = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    manage_messages=True,
    moderate_members=True,
)
FOR_THE_LOG = discord.Permissions(
    view_channel=True, send_messages=True, embed_links=True, attach_files=True
)
_FOR_A_CHANNEL = discord.Permissions(
    send_messages=True, read_message_history=True, manage_messages=True
)
# As Discord's own settings name them.
_NAMES = {"read_messages": "View Channel", "moderate_members": "Timeout Members"}
_CHANNELS_NAMED = 5


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=INVITE)


def missing(needed: discord.Permissions, held: discord.Permissions) -> str:
    """The names of what is lacking, or an empty string."""
    lacking = [name for name, wanted in needed if wanted and not getattr(held, name)]
    return ", ".join(_NAMES.get(name, name.replace("_", " ").title()) for name in lacking)


def role_problems(guild: discord.Guild) -> list[str]:
    if lacking := missing(INVITE, guild.me.guild_permissions):
        return [f"The bot's role lacks {lacking}. Grant that in Server Settings, Roles."]
    return []


def problems(guild: discord.Guild, settings: Settings) -> list[str]:
    """Each says what is wrong and how to fix it. Channels are written as mentions."""
    me = guild.me
    found = role_problems(guild)
    log = guild.get_channel(int(settings.log_channel)) if settings.log_channel else None
    if log is None:
        found.append("There is no log channel, so no card can be posted. Pick one with /setup.")
    elif lacking := missing(FOR_THE_LOG, log.permissions_for(me)):
        found.append(f"In {log.mention} the bot lacks {lacking}. Allow that in its permissions.")
    if log and log.permissions_for(guild.default_role).view_channel:
        found.append(f"Everyone can read {log.mention}. Make it private, or pick another.")
    if settings.moderator_role and not guild.get_role(int(settings.moderator_role)):
        found.append("The moderator role has been deleted. Name another with /setup.")

    rights = {c: c.permissions_for(me) for c in guild.text_channels if c != log}
    watched = {c: held for c, held in rights.items() if str(c.id) not in settings.exempt_channels}
    if hidden := [c for c, held in watched.items() if not held.view_channel]:
        found.append(f"The bot cannot see {_some(hidden)}. Allow View Channel, or exempt them.")
    limited = [c for c in watched if c not in hidden and missing(_FOR_A_CHANNEL, watched[c])]
    if limited:
        lacking = missing(_FOR_A_CHANNEL, watched[limited[0]])
        found.append(f"In {_some(limited)} the bot lacks permissions ({lacking}). Allow them.")
    return found


def roles_out_of_reach(guild: discord.Guild, settings: Settings) -> list[discord.Role]:
    """Ordinary roles ranked above the bot's: their holders cannot be timed out."""
    return [
        role
        for role in guild.roles
        if role > guild.me.top_role
        and not role.managed
        and str(role.id) != settings.moderator_role
        and not (role.permissions.manage_messages or role.permissions.manage_guild)
        and not role.permissions.administrator
    ]


def _some(channels: list[discord.TextChannel]) -> str:
    more = len(channels) - _CHANNELS_NAMED
    names = ", ".join(channel.mention for channel in channels[:_CHANNELS_NAMED])
    return f"{names} and {more} more" if more > 0 else names
