"""The connection to Discord, and what is done with each gateway event."""

import logging
from collections import OrderedDict
from dataclasses import replace
from datetime import timedelta

import aiohttp
import discord
import yarl
from discord import app_commands
from discord.gateway import DiscordWebSocket

from bot.config import Config
from bot.config.discord import DiscordConfig
from bot.domain.case import Visibility
from bot.domain.message import CommunityId, Message
from bot.errors import UserError
from bot.moderation.core import Moderation
from bot.platforms.discord import access, reading
from bot.platforms.discord.commands import COMMANDS
from bot.platforms.discord.effects import DiscordEffects
from bot.platforms.discord.interactions import Interaction, dispatch_component, report_error
from bot.platforms.discord.permissions import invite_link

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
_GREETING = (
    "Thanks for adding hatescreen. Nothing here is judged or stored until an admin runs `/setup`."
)
_NAMES_REMEMBERED = 100_000
# Link previews arrive as updates within this time. A later one that is no edit is a pin.
_SETTLING = timedelta(minutes=10)

# The bot never joins voice.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def use_addresses(config: DiscordConfig) -> None:
    """discord.py has no option for these."""
    discord.http.Route.BASE = config.api_url
    if config.gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(config.gateway_url)


class DiscordBot(discord.AutoShardedClient):
    def __init__(self, config: Config, moderation: Moderation) -> None:
        super().__init__(
            intents=INTENTS,
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            shard_count=config.discord.shard_count,
        )
        self.shard_ids = list(config.discord.shard_ids or ()) or None
        self.config = config
        self.moderation = moderation
        self.retention = timedelta(days=config.retention_days)
        self.tree = app_commands.CommandTree(self)
        self.tree.error(report_error)
        for command in COMMANDS:
            self.tree.add_command(command)
        self._names_judged: OrderedDict[int, None] = OrderedDict()

    async def serve(self, token: str) -> None:
        """Until cancelled."""
        use_addresses(self.config.discord)
        try:
            async with self:
                await self.start(token)
        except discord.LoginFailure as error:
            raise UserError(WRONG_TOKEN) from error
        except discord.PrivilegedIntentsRequired as error:
            raise UserError(NO_CONTENT_INTENT) from error
        except discord.ConnectionClosed as error:
            advice = f"Discord closed the gateway ({error.code}). Check the shard settings."
            raise UserError(WRONG_TOKEN if error.code == 4004 else advice) from error
        except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
            cause = " ".join(str(error).split())[:200]
            raise UserError(
                f"Cannot connect to Discord: {cause}. Check the network and discord.api_url."
            ) from error
        finally:
            self.moderation.worker.platforms.pop(access.PLATFORM, None)

    async def setup_hook(self) -> None:
        if self.config.discord.gateway_url and self.shard_count is None:
            # Left to find the count itself, discord.py would also take Discord's own address.
            self.shard_count, _, _ = await self.http.get_bot_gateway()
        await self.tree.sync()
        self.moderation.worker.platforms[access.PLATFORM] = DiscordEffects(self)
        if self.application_id:
            print(f"Add the bot to a server: {invite_link(self.application_id)}", flush=True)

    async def on_ready(self) -> None:
        log.info("Connected to Discord as %s, in %d servers.", self.user, len(self.guilds))
        # The bot may have been removed, or added again, while it was down.
        for community in self.moderation.communities:
            if community.id.platform == access.PLATFORM and self._is_ours(int(community.id.id)):
                present = self.get_guild(int(community.id.id)) is not None
                await self.moderation.communities.set_present(community.id, present)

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

    async def on_message(self, post: discord.Message) -> None:
        if message := await self._read(post):
            self.moderation.pipeline.submit(message)
            if (name := reading.read_name(post, message)) and self._is_new_name(name):
                self.moderation.pipeline.submit(name)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        post = event.message
        is_settled = post.pinned or discord.utils.utcnow() - post.created_at > _SETTLING
        if post.edited_at is None and is_settled:
            return
        if message := await self._read(post):
            self.moderation.pipeline.submit(replace(message, is_edit=True))

    async def on_thread_create(self, thread: discord.Thread) -> None:
        if place := reading.place_of(thread):
            self.moderation.pipeline.submit(reading.read_title(thread, place, self.retention))

    async def on_thread_update(self, before: discord.Thread, after: discord.Thread) -> None:
        if before.name != after.name:
            await self.on_thread_create(after)

    async def on_thread_join(self, thread: discord.Thread) -> None:
        # discord.py's name for news of a thread that it had not cached, perhaps a rename.
        await self.on_thread_create(thread)

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await dispatch_component(interaction)

    async def moderator_view(self, community: CommunityId, member_id: str) -> Visibility | None:
        guild = self.get_guild(int(community.id))
        known = self.moderation.communities.get(community)
        if guild is None or known is None:
            raise UserError("The bot is not connected to that server.")
        try:
            member = await guild.fetch_member(int(member_id))
        except discord.NotFound as error:
            raise UserError(access.NOT_A_MODERATOR) from error
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            raise UserError("Discord did not confirm your role. Try again shortly.") from error
        if not access.is_moderator(member, known.settings):
            raise UserError(access.NOT_A_MODERATOR)
        return access.visibility_of(member)

    async def _read(self, post: discord.Message) -> Message | None:
        if not post.guild or not reading.is_written(post):
            return None
        community = access.community_id(post.guild.id)
        if self.moderation.communities.get(community) is None:
            return None
        place = reading.place_of(post.channel)
        if place is None:  # A thread that was archived when the bot connected.
            place = reading.place_of(await self.fetch_channel(post.channel.id))
        roles = reading.roles_of(post.author)
        if place is None or not self.moderation.communities.judges(community, place, roles):
            return None
        return await reading.read_message(post, place, self.retention)

    def _is_new_name(self, name: Message) -> bool:
        """A name comes with every post; this saves judging it each time."""
        key = hash((name.community, name.subject))
        if key in self._names_judged:
            return False
        self._names_judged[key] = None
        if len(self._names_judged) > _NAMES_REMEMBERED:
            self._names_judged.popitem(last=False)
        return True

    def _is_ours(self, guild_id: int) -> bool:
        return (guild_id >> 22) % (self.shard_count or 1) in self.shards
