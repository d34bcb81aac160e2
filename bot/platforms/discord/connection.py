"""The connection to Discord, and keeping it up where discord.py would give up."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import Any

import aiohttp
import discord
import yarl
from discord.backoff import ExponentialBackoff
from discord.gateway import DiscordWebSocket

from bot.config.discord import DiscordConfig
from bot.errors import UserError

log = logging.getLogger(__name__)

WRONG_TOKEN = (
    "Discord refused DISCORD_TOKEN. Reset the token on the Bot page of your application at "
    "https://discord.com/developers/applications, and put the new one in .env."
)
NO_CONTENT_INTENT = (
    "The bot may not read messages. Turn on Message Content Intent on the Bot page of your "
    "application at https://discord.com/developers/applications."
)
INTENTS = discord.Intents(guilds=True, guild_messages=True, message_content=True)

# The bot never joins voice.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def use_addresses(config: DiscordConfig) -> None:
    """discord.py has no option for these."""
    discord.http.Route.BASE = config.api_url
    if config.gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(config.gateway_url)


class Connection(discord.AutoShardedClient):
    def __init__(self, config: DiscordConfig) -> None:
        super().__init__(
            intents=INTENTS,
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            shard_count=config.shard_count,
        )
        self.shard_ids = list(config.shard_ids or ()) or None
        self._addresses = config
        self._has_connected = False
        parsers = self._connection.parsers
        parsers |= {event: partial(_shielded, event, parse) for event, parse in parsers.items()}
        parsers["READY"] = self._parse_ready

    async def serve(self, token: str) -> None:
        """Until cancelled, or until a fault that only the operator can mend."""
        use_addresses(self._addresses)
        backoff = ExponentialBackoff()
        while True:
            try:
                async with self:
                    return await self.start(token)
            except discord.LoginFailure as error:
                raise UserError(WRONG_TOKEN) from error
            except discord.PrivilegedIntentsRequired as error:
                raise UserError(NO_CONTENT_INTENT) from error
            except discord.ConnectionClosed as error:
                advice = f"Discord closed the gateway ({error.code}). Check the shard settings."
                raise UserError(WRONG_TOKEN if error.code == 4004 else advice) from error
            except Exception as error:
                cause = " ".join(str(error).split())[:200] or type(error).__name__
                if self._has_connected:
                    # Such as a socket that closes before Discord's greeting, during an outage.
                    log.warning("The connection to Discord has ended (%s); starting again.", cause)
                elif isinstance(error, discord.DiscordException | aiohttp.ClientError | OSError):
                    advice = "Check the network and discord.api_url."
                    raise UserError(f"Cannot connect to Discord: {cause}. {advice}") from error
                else:
                    raise
            self.clear()
            self.http.connector = discord.utils.MISSING  # It was closed with its session.
            await asyncio.sleep(backoff.delay())

    async def setup_hook(self) -> None:
        if self._addresses.gateway_url and self.shard_count is None:
            # Left to find the count itself, discord.py would also take Discord's own address.
            self.shard_count, _, _ = await self.http.get_bot_gateway()

    def shard_of(self, guild_id: int) -> int:
        return (guild_id >> 22) % (self.shard_count or 1)

    def hears(self, guild_id: int) -> bool:
        """False if that server's shard is another process's."""
        return self.shard_ids is None or self.shard_of(guild_id) in self.shard_ids

    def knows_every_channel(self) -> bool:
        has_every_shard = len(self.shards) == self.shard_count
        return self.is_ready() and has_every_shard and not any(g.unavailable for g in self.guilds)

    def _parse_ready(self, data: Any) -> None:
        """On a new session, discord.py keeps the servers that removed the bot in the meantime."""
        self._has_connected = True
        listed = {int(guild["id"]) for guild in data["guilds"]}
        for guild in self.guilds:
            if guild.shard_id == data["shard"][0] and guild.id not in listed:
                self._connection.parse_guild_delete({"id": guild.id})
        self._connection.parse_ready(data)


def _shielded(event: str, parse: Callable[[Any], None], data: Any) -> None:
    """discord.py closes every shard for good at one payload that it cannot read."""
    try:
        parse(data)
    except Exception:
        log.exception("A %s event from Discord could not be read, and was skipped.", event)
