"""The calls that moderation makes on Discord.

Permissions are checked before each one: Discord bans an address that makes many refused calls.
"""

from bot.platforms.discord.effects.log import LogPosts
from bot.platforms.discord.effects.members import MemberActions


class DiscordEffects(MemberActions, LogPosts):
    """Moderation's `Platform`."""
