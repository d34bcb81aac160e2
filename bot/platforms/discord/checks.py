"""Discord's part of `hatescreen doctor`.

It only reads, and never opens the gateway, so a running bot does not notice it.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Iterator, Mapping

import discord

from bot.config.discord import DiscordConfig
from bot.diagnosis import Finding
from bot.domain.community import Community
from bot.domain.message import CommunityId
from bot.domain.settings import Settings
from bot.platforms.discord import permissions
from bot.platforms.discord.access import community_id
from bot.platforms.discord.connection import (
    INTENTS,
    NO_CONTENT_INTENT,
    UNREACHABLE,
    WRONG_TOKEN,
    fetch_whole,
    use_addresses,
)

_PATIENCE_SECONDS = 30
_ROLES_NAMED = 5


async def diagnose(
    config: DiscordConfig, token: str, communities: Mapping[CommunityId, Community]
) -> AsyncIterator[Finding]:
    use_addresses(config)
    async with discord.Client(intents=INTENTS) as client:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                await client.login(token)
                shards, _, starts = await client.http.get_bot_gateway()
            guilds = [guild async for guild in client.fetch_guilds(limit=None, with_counts=False)]
        except (discord.LoginFailure, ValueError):  # The second: it cannot even be sent.
            yield Finding(False, "Discord token", WRONG_TOKEN)
            return
        except UNREACHABLE as error:
            yield _unreachable("Discord", error)
            return
        for finding in _application(client, config, starts["remaining"], shards):
            yield finding
        if not guilds and client.application_id:
            link = permissions.invite_link(client.application_id)
            yield Finding(True, "Servers", f"The bot is in none yet. Add it: {link}")
        for guild in guilds:
            for finding in await _server(client, guild, communities.get(community_id(guild.id))):
                yield finding


def _application(
    client: discord.Client, config: DiscordConfig, starts_left: int, shards: int
) -> Iterator[Finding]:
    yield Finding(True, "Discord token", f"Accepted, for {client.user}.")
    flags = client.application_flags
    has_intent = flags.gateway_message_content or flags.gateway_message_content_limited
    detail = "Message Content Intent is on." if has_intent else NO_CONTENT_INTENT
    yield Finding(has_intent, "Discord intents", detail)
    if starts_left < (config.shard_count or shards):
        detail = "Today's are used up. Stop whatever keeps restarting the bot, and wait a day."
        yield Finding(False, "Discord connections", detail)
    if config.privacy_policy_url is None:
        detail = "None yet. Discord's terms ask for one: set discord.privacy_policy_url."
        yield Finding(True, "Privacy policy", detail)


async def _server(
    client: discord.Client, listed: discord.Guild, community: Community | None
) -> list[Finding]:
    subject = f'Server "{listed.name}" ({listed.id})'
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            guild = await fetch_whole(client, listed.id)
    except UNREACHABLE as error:
        return [_unreachable(subject, error)]

    settings = community.settings if community else Settings()
    # Until /setup there is no log channel and no exemption, so only the role can be judged.
    faults = (
        permissions.problems(guild, settings) if community else permissions.role_problems(guild)
    )
    faults = [_with_channel_names(fault, guild) for fault in faults]
    if above := [f'"{role.name}"' for role in permissions.roles_out_of_reach(guild, settings)]:
        names = ", ".join(above[:_ROLES_NAMED]) + (" and more" if above[_ROLES_NAMED:] else "")
        faults.append(
            f"The bot cannot time out holders of {names}. "
            "Drag its role above theirs in Server Settings, Roles."
        )
    if faults:
        return [Finding(False, subject, fault) for fault in faults]
    state = "paused" if settings.paused else f"in {settings.mode} mode"
    state = state if community else "not set up: an admin can run /setup"
    return [Finding(True, subject, f"Permissions and role order are right. It is {state}.")]


def _with_channel_names(text: str, guild: discord.Guild) -> str:
    return re.sub(r"<#(\d+)>", lambda found: f"#{guild.get_channel(int(found[1]))}", text)


def _unreachable(subject: str, error: Exception) -> Finding:
    cause = " ".join(str(error).split())[:200] or "no answer"
    return Finding(
        False, subject, f"Cannot reach Discord: {cause}. Check the network and discord.api_url."
    )
