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
    if not isinstance(interaction.user, discord.Member) or interaction.user.guild.unavailable:
        raise UserError("That works only in a server that the bot has joined.")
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
    rights = {str(channel.id): channel.permissions_for(member) for channel in member.guild.channels}
    seen = frozenset(id for id, allowed in rights.items() if allowed.view_channel)
    return Visibility(seen, frozenset(id for id in seen if rights[id].manage_threads))


def can_see(member: discord.Member, place: Place) -> bool:
    visibility = visibility_of(member)
    return visibility is None or visibility.covers(place)


def all_readers_can_see(log: discord.abc.GuildChannel, place: Place) -> bool:
    """Whether all who read `log` can read `place`. With no member list, a doubt means no."""
    guild = log.guild
    source = guild.get_channel(int(place.channel_id))
    if source is None or place.private_thread:
        return False
    views = {target: rule.view_channel for target, rule in source.overwrites.items()}
    denied = [t for t, view in views.items() if view is False and t.id != guild.default_role.id]
    if any(not isinstance(target, discord.Role) for target in denied):
        return False
    allowed_ids = {target.id for target, view in views.items() if view}

    def sees_source(role: discord.Role) -> bool:
        # Its holder may also hold a role that is denied, which only an explicit allow outranks.
        if role.permissions.administrator or (role.id in allowed_ids and not role.is_default()):
            return True
        return not denied and source.permissions_for(role).view_channel

    roles = [r for r in guild.roles if r != guild.self_role and log.permissions_for(r).view_channel]
    members = [
        target.id
        for target, rule in log.overwrites.items()
        if rule.view_channel and not isinstance(target, discord.Role) and target.id != guild.me.id
    ]
    return all(map(sees_source, roles)) and all(
        member in allowed_ids or sees_source(guild.default_role) for member in members
    )
