"""Who may do and see what. Servers can override a command's defaults, so each use checks."""

import discord

from bot.domain.case import Visibility
from bot.domain.community import Community
from bot.domain.message import CommunityId, Person, Place
from bot.domain.settings import Settings
from bot.errors import UserError
from bot.platforms.discord.interactions import Interaction

PLATFORM = "discord"
NOT_A_MODERATOR = "Only moderators can do that: it takes Manage Messages or the role from /setup."


def community_id(guild_id: int) -> CommunityId:
    return CommunityId(PLATFORM, str(guild_id))


def person(user: discord.User | discord.Member) -> Person:
    return Person(str(user.id), user.name, is_member=not user.bot)


def require_member(interaction: Interaction) -> discord.Member:
    # For a server that it does not know, discord.py makes one up, with no roles or channels.
    guild = interaction.client.get_guild(interaction.guild_id or 0)
    if guild is None or not isinstance(interaction.user, discord.Member):
        raise UserError("That works only in a server that the bot has joined.")
    if guild.unavailable:
        raise UserError("Discord has not connected the bot to this server yet. Try again shortly.")
    return interaction.user


def require_community(interaction: Interaction) -> Community:
    guild = require_member(interaction).guild
    community = interaction.client.moderation.communities.get(community_id(guild.id))
    if community is None:
        raise UserError("hatescreen is not set up here yet. An admin can run /setup.")
    return community


def require_admin(interaction: Interaction) -> discord.Member:
    member = require_member(interaction)
    if not (interaction.permissions.manage_guild or interaction.permissions.administrator):
        raise UserError("Only admins can do that: it takes Manage Server.")
    return member


def require_moderator(interaction: Interaction) -> discord.Member:
    member = require_member(interaction)
    community = interaction.client.moderation.communities.get(community_id(member.guild.id))
    if not is_moderator(member, community.settings if community else Settings()):
        raise UserError(NOT_A_MODERATOR)
    return member


def is_moderator(member: discord.Member, settings: Settings) -> bool:
    """Server-wide rights only: managing one channel, such as a voice room, is not enough."""
    rights = member.guild_permissions
    has_role = settings.moderator_role and member.get_role(int(settings.moderator_role))
    return rights.manage_messages or rights.manage_guild or bool(has_role)


def visibility_of(member: discord.Member) -> Visibility | None:
    """None for those who can see everything, the cases of deleted channels included."""
    if member.guild_permissions.administrator:
        return None
    seen = {
        str(channel.id): held
        for channel in member.guild.channels
        if (held := channel.permissions_for(member)) >= to_read(channel)
    }
    with_threads = frozenset(id for id, held in seen.items() if held.manage_threads)
    return Visibility(frozenset(seen), with_threads)


def can_see(member: discord.Member, place: Place) -> bool:
    visibility = visibility_of(member)
    return visibility is None or visibility.covers(place)


def all_readers_can_see(log: discord.abc.GuildChannel, place: Place) -> bool:
    """Whether all who read `log` can read `place`. With no member list, a doubt means no."""
    source = log.guild.get_channel(int(place.channel_id))
    if source is None or place.private_thread:
        return False
    return all(_all_readers_hold(log, source, name) for name, needed in to_read(source) if needed)


def to_read(channel: discord.abc.GuildChannel) -> discord.Permissions:
    """A locked voice room is listed for everyone, but its chat is for those who can join."""
    is_voice = isinstance(channel, discord.VoiceChannel | discord.StageChannel)
    return discord.Permissions(view_channel=True, read_message_history=True, connect=is_voice)


def _all_readers_hold(
    log: discord.abc.GuildChannel, source: discord.abc.GuildChannel, permission: str
) -> bool:
    guild = log.guild
    rules = {target: getattr(rule, permission) for target, rule in source.overwrites.items()}
    denied = [t for t, rule in rules.items() if rule is False and t.id != guild.default_role.id]
    if any(not isinstance(target, discord.Role) for target in denied):
        return False
    allowed_ids = {target.id for target, rule in rules.items() if rule}

    def holds(role: discord.Role) -> bool:
        # Its holder may also hold a role that is denied, which only an explicit allow outranks.
        if role.permissions.administrator or (role.id in allowed_ids and not role.is_default()):
            return True
        # The base class's answer, in which lacking one permission does not take away the others.
        held = discord.abc.GuildChannel.permissions_for(source, role)
        return not denied and getattr(held, permission)

    roles = [r for r in guild.roles if r != guild.self_role and log.permissions_for(r).view_channel]
    members = [
        target.id
        for target, rule in log.overwrites.items()
        if rule.view_channel and not isinstance(target, discord.Role) and target.id != guild.me.id
    ]
    return all(map(holds, roles)) and all(
        member in allowed_ids or holds(guild.default_role) for member in members
    )
