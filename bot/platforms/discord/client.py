"""What is done with each gateway event."""

import asyncio
import logging
from contextlib import suppress
from datetime import timedelta

import discord
from discord import app_commands

from bot.config import Config
from bot.domain.case import Visibility
from bot.domain.message import CommunityId
from bot.errors import UserError
from bot.moderation.core import Moderation
from bot.platforms.discord import access, reading
from bot.platforms.discord.commands import COMMANDS
from bot.platforms.discord.connection import UNREACHABLE, Connection, fetch_whole
from bot.platforms.discord.effects import DiscordEffects
from bot.platforms.discord.interactions import Interaction, dispatch_component, report_error
from bot.platforms.discord.listener import Listener
from bot.platforms.discord.permissions import invite_link

log = logging.getLogger(__name__)

_GREETING = (
    "Thanks for adding hatescreen. Nothing here is judged or stored until an admin runs `/setup`."
)


class DiscordBot(Connection):
    def __init__(self, config: Config, moderation: Moderation) -> None:
        super().__init__(config.discord)
        self.config = config
        self.moderation = moderation
        self.retention = timedelta(days=config.retention_days)
        self.tree = app_commands.CommandTree(self)
        self.tree.error(report_error)
        for command in COMMANDS:
            self.tree.add_command(command)
        self.listener = Listener(self, moderation, self.retention)
        moderation.worker.shards = (config.discord.shard_ids, config.discord.shard_count)

    async def serve(self, token: str) -> None:
        catching_up = asyncio.create_task(self.listener.catch_up.run())
        try:
            await super().serve(token)
        finally:
            catching_up.cancel()
            await asyncio.wait([catching_up])

    async def setup_hook(self) -> None:
        await super().setup_hook()
        if self.shard_ids is None or 0 in self.shard_ids:  # One process is enough.
            with suppress(discord.RateLimited):  # It has just been done, then.
                await self.tree.sync()
        self.moderation.worker.platforms[access.PLATFORM] = DiscordEffects(self)
        if self.application_id:
            print(f"Add the bot to a server: {invite_link(self.application_id)}", flush=True)

    async def close(self) -> None:
        self.moderation.worker.platforms.pop(access.PLATFORM, None)
        await super().close()

    async def on_ready(self) -> None:
        log.info("Connected to Discord as %s, in %d servers.", self.user, len(self.guilds))

    async def on_shard_ready(self, shard_id: int) -> None:
        # The bot may have been removed, or added again, while it was down.
        for id in (community.id for community in self.moderation.communities):
            if id.platform == access.PLATFORM and self.shard_of(int(id.id)) == shard_id:
                present = self.get_guild(int(id.id)) is not None
                await self.moderation.communities.set_present(id, present)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        communities = self.moderation.communities
        await communities.set_present(access.community_id(guild.id), True)
        if communities.get(access.community_id(guild.id)):
            return
        for channel in (guild.system_channel, *guild.text_channels):
            if channel and channel.permissions_for(guild.me).send_messages:
                await channel.send(_GREETING)
                return

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.moderation.communities.set_present(access.community_id(guild.id), False)

    def guild_arrived(self, guild: discord.Guild) -> None:
        self.listener.catch_up.open_gap(guild)

    async def on_message(self, post: discord.Message) -> None:
        await self.listener.hear_message(post)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        if reading.may_have_new_text(event):
            await self.listener.hear_edit(event.message)

    async def on_thread_create(self, thread: discord.Thread) -> None:
        self.listener.hear_title(thread)

    async def on_thread_update(self, before: discord.Thread, after: discord.Thread) -> None:
        if before.name != after.name:
            await self.on_thread_create(after)

    async def on_thread_join(self, thread: discord.Thread) -> None:
        # discord.py's name for news of a thread that it had not cached, perhaps a rename.
        await self.on_thread_create(thread)

    async def on_interaction(self, interaction: Interaction) -> None:
        kinds = discord.InteractionType
        if interaction.type in (kinds.component, kinds.modal_submit):
            await dispatch_component(interaction)

    async def moderator_view(self, community: CommunityId, member_id: str) -> Visibility | None:
        known, guild_id = self.moderation.communities.get(community), int(community.id)
        try:
            is_here = self.hears(guild_id) or self.user is None
            guild = self.get_guild(guild_id) if is_here else await fetch_whole(self, guild_id)
            if guild is None or guild.unavailable or known is None:
                raise UserError("The bot is not connected to that server.")
            member = await guild.fetch_member(int(member_id))
        except discord.NotFound as error:
            raise UserError(access.NOT_A_MODERATOR) from error
        except UNREACHABLE as error:
            raise UserError("Discord did not confirm your role. Try again shortly.") from error
        if not access.is_moderator(member, known.settings):
            raise UserError(access.NOT_A_MODERATOR)
        return access.visibility_of(member)
