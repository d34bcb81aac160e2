"""The connection to Discord, and keeping it up where discord.py would give up."""

import asyncio
import logging
import math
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
from bot.platforms.discord import limits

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
UNREACHABLE = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
# aiohttp would wait five minutes, and hold up a whole lane.
REPLY_TIMEOUT = aiohttp.ClientTimeout(connect=15, sock_read=15)

# The bot never joins voice.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def use_addresses(config: DiscordConfig) -> None:
    """discord.py has no option for these."""
    discord.http.Route.BASE = config.api_url
    if config.gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(config.gateway_url)


async def fetch_whole(client: discord.Client, guild_id: int) -> discord.Guild:
    """As the gateway would give it. A guild from `fetch_guild` has no channels and no `me`."""
    assert client.user
    data: Any = await client.http.get_guild(guild_id, with_counts=False)
    data["channels"] = await client.http.get_all_guild_channels(guild_id)
    data["members"] = [await client.http.get_member(guild_id, client.user.id)]
    return discord.Guild(data=data, state=client._connection)


class Connection(discord.AutoShardedClient):
    def __init__(self, config: DiscordConfig) -> None:
        super().__init__(
            intents=INTENTS,
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            shard_count=config.shard_count,
            http_trace=limits.pacing(config),
            # A longer wait goes back to the worker, which will ask if the call is still wanted.
            max_ratelimit_timeout=30,
        )
        self.http.request = partial(self.http.request, timeout=REPLY_TIMEOUT)  # type: ignore[method-assign]
        self.shard_ids = list(config.shard_ids or ()) or None
        self._addresses = config
        self._has_connected = False
        self._identified: set[int | None] = set()
        parsers = self._connection.parsers
        parsers["GUILD_CREATE"] = self._parse_guild_create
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
        self._identified.clear()
        recommended, _, starts = await self.http.get_bot_gateway()
        if self._addresses.gateway_url:
            # Left to find the count itself, discord.py would also take Discord's own address.
            self.shard_count = self.shard_count or recommended
        if pause := limits.pause_before_identifying(starts, self.shard_count or recommended):
            log.warning(
                "Discord allows %d more connections today, so the next waits %d minutes. "
                "Find out what keeps restarting the bot.",
                starts["remaining"],
                math.ceil(pause / 60),
            )
            await asyncio.sleep(pause)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        if shard_id in self._identified:
            _, _, starts = await self.http.get_bot_gateway()
            if limits.pause_before_identifying(starts, self.shard_count or 1):
                # A socket cannot be kept waiting that long, so `serve` starts afresh.
                raise discord.ClientException("few connections are left for today")
        await super().before_identify_hook(shard_id, initial=initial)
        self._identified.add(shard_id)

    def guild_arrived(self, guild: discord.Guild) -> None:
        """Unlike `on_guild_available`, this comes before any of the server's messages."""

    def shard_of(self, guild_id: int) -> int:
        return (guild_id >> 22) % (self.shard_count or 1)

    def hears(self, guild_id: int) -> bool:
        """False if that server's shard is another process's."""
        return self.shard_ids is None or self.shard_of(guild_id) in self.shard_ids

    def _parse_guild_create(self, data: Any) -> None:
        self._connection.parse_guild_create(data)
        if (guild := self.get_guild(int(data["id"]))) and not guild.unavailable:
            self.guild_arrived(guild)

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
