"""Pass what members write to moderation, in bounded memory however fast it comes."""

import logging
from collections import Counter, OrderedDict
from datetime import timedelta
from typing import Any

import discord
from async_lru import alru_cache

from bot.domain.message import CommunityId, Message, Place
from bot.moderation.core import Moderation
from bot.platforms.discord import access, reading
from bot.platforms.discord.catch_up import CatchUp
from bot.platforms.discord.connection import UNREACHABLE

log = logging.getLogger(__name__)

# discord.py starts a task for each event, and those that wait for Discord would pile up.
MAX_WAITING = 1_000
MAX_WAITING_IN_A_SERVER = 50
_NAMES_REMEMBERED = 100_000


class Listener:
    def __init__(
        self, client: discord.Client, moderation: Moderation, retention: timedelta
    ) -> None:
        self.catch_up = CatchUp(moderation, retention)
        self._moderation = moderation
        self._retention = retention
        self._fetch_channel = alru_cache(ttl=60)(client.fetch_channel)
        self._waiting: Counter[CommunityId] = Counter()
        self._waiting_in_all = 0
        self._names_judged: OrderedDict[int, None] = OrderedDict()

    async def hear_message(self, post: discord.Message) -> None:
        community = self._community_of(post.guild)
        if not (community and post.guild) or self._moderation.is_stopping:
            return
        with self._moderation.bookmarks.hold(community, post.id):
            if not post.guild.unavailable:  # Its gap opens once it has arrived.
                self.catch_up.hear(post.guild.id, post.channel.id, post.id)
            if message := await self._read(community, post, position=post.id):
                self._moderation.pipeline.submit(message)
                if (name := reading.read_name(post, message)) and self._is_new_name(name):
                    self._moderation.pipeline.submit(name)

    async def hear_edit(self, post: discord.Message) -> None:
        community = self._community_of(post.guild)
        if community and (message := await self._read(community, post, is_edit=True)):
            self._moderation.pipeline.submit(message)

    def hear_title(self, thread: discord.Thread) -> None:
        if place := reading.place_of(thread):
            self._moderation.pipeline.submit(reading.read_title(thread, place, self._retention))

    def _community_of(self, guild: discord.Guild | None) -> CommunityId | None:
        known = guild and self._moderation.communities.get(access.community_id(guild.id))
        return known.id if known else None

    async def _read(
        self, community: CommunityId, post: discord.Message, **fields: Any
    ) -> Message | None:
        if not reading.is_written(post):
            return None
        may_wait = (
            self._waiting[community] < MAX_WAITING_IN_A_SERVER
            and self._waiting_in_all < MAX_WAITING
        )
        self._waiting[community] += 1
        self._waiting_in_all += 1
        try:
            place = reading.place_of(post.channel)
            if place is None and may_wait:  # A thread that was archived when the bot connected.
                place = await self._fetch_place(post.channel.id)
            if place is None:
                self._moderation.pipeline.inbox.count_dropped(community)
                return None
            roles = reading.roles_of(post.author)
            if not self._moderation.communities.judges(community, place, roles):
                return None
            return await reading.read_message(
                post, place, self._retention, with_files=may_wait, **fields
            )
        finally:
            self._waiting[community] -= 1
            self._waiting_in_all -= 1

    async def _fetch_place(self, channel_id: int) -> Place | None:
        try:
            return reading.place_of(await self._fetch_channel(channel_id))
        except UNREACHABLE as error:
            log.warning("Thread %d could not be looked up (%r).", channel_id, error)
            return None

    def _is_new_name(self, name: Message) -> bool:
        """A name comes with every post; this saves judging it each time."""
        key = hash((name.community, name.subject))
        if key in self._names_judged:
            return False
        self._names_judged[key] = None
        if len(self._names_judged) > _NAMES_REMEMBERED:
            self._names_judged.popitem(last=False)
        return True
