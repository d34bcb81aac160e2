"""What every call needs: a server that is there, the permission, and words for a refusal."""

import functools
import hashlib
from collections.abc import Awaitable, Callable
from typing import Any, ParamSpec, TypeVar

import discord

from bot.domain.case import Posted
from bot.domain.message import CommunityId
from bot.moderation.platform import Refused, TryLater
from bot.platforms.discord.connection import Connection
from bot.platforms.discord.permissions import missing

P = ParamSpec("P")
T = TypeVar("T")

CAUSES = {
    10003: "the channel has been deleted",
    10007: "they have left the server",
    10013: "their account is gone",
    50001: "the bot cannot see the channel",
    50007: "their DMs are closed",
    50278: "their DMs are closed",
    50013: "the bot lacks a permission",
    50083: "the thread is archived",
    60003: "this server requires two-factor authentication of the bot's owner",
    160005: "the thread is locked",
    200000: "AutoMod blocked it",
}


def explained(call: Callable[P, Awaitable[T]]) -> Callable[P, Any]:
    """Discord's refusals become words for the card. Its own faults are left to be retried."""

    @functools.wraps(call)
    async def explaining(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return await call(*args, **kwargs)
        except discord.RateLimited as error:
            raise TryLater("Discord's rate limit is used up", error.retry_after) from error
        except discord.HTTPException as error:
            if error.status >= 500 or error.status in (401, 429) or error.code == 40003:
                raise
            raise Refused(CAUSES.get(error.code, f"Discord refused ({error.code})")) from error

    return explaining


def nonce_for(*parts: object) -> str:
    """Discord posts a message only once for a nonce, so a repeat after a crash is harmless."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def as_posted(message: discord.Message) -> Posted:
    return Posted(str(message.channel.id), str(message.id))


def require(channel: discord.abc.GuildChannel, needed: discord.Permissions) -> None:
    if lacking := missing(needed, channel.permissions_for(channel.guild.me)):
        raise Refused(f"the bot lacks {lacking} there")


class Caller:
    def __init__(self, client: Connection) -> None:
        self._client = client

    def _guild(self, community: CommunityId) -> discord.Guild:
        guild = self._client.get_guild(int(community.id))
        if guild is None and self._client.is_ready() and self._client.hears(int(community.id)):
            raise Refused("the bot is no longer in the server")
        if guild is None or guild.unavailable:
            raise TryLater("the server is not connected", seconds=1)
        return guild

    def _own_message(self, posted: Posted) -> discord.PartialMessage:
        channel = self._client.get_partial_messageable(int(posted.channel_id))
        return channel.get_partial_message(int(posted.message_id))
