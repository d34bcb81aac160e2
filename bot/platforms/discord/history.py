"""Read one server's gap from its channels' history."""

import asyncio
from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta
from typing import Any

import discord
from discord.utils import snowflake_time, time_snowflake, utcnow

from bot.domain.message import Message, Place
from bot.moderation.core import Moderation
from bot.platforms.discord import access, reading
from bot.store.bookmarks import EVERYWHERE

MAX_HOURS = 24
MAX_MESSAGES = 2_000  # In each channel.
_NO_PERMISSION = "the bot may not read its history"


class Gap:
    """From each channel's bookmark to its newest message when the server arrived."""

    def __init__(self, guild: discord.Guild, moderation: Moderation, retention: timedelta) -> None:
        self.community = access.community_id(guild.id)
        # By channel: where its bookmark goes once the gap is filled, and why any of it was not.
        self.reached: dict[int, int] = {}
        self.left_out: dict[int, str] = {}
        self.unread = _newest_in([*guild.channels, *guild.threads])
        self._guild = guild
        self._moderation = moderation
        self._retention = retention
        self._opened = time_snowflake(utcnow())
        self._oldest = time_snowflake(utcnow() - timedelta(hours=MAX_HOURS))
        self._roles: dict[int, frozenset[str]] = {}

    async def fill(self) -> None:
        """After a fault, this goes on from the channel that it was reading."""
        marks = await self._moderation.bookmarks.of(self.community)
        if EVERYWHERE not in marks:  # A backup has none.
            marks[EVERYWHERE] = self._opened
            await self._moderation.bookmarks.start_at(self.community, self._opened)
        joined = self._guild.me.joined_at
        start = max(marks[EVERYWHERE], time_snowflake(joined) if joined else 0)
        while self.unread:
            channel, newest = next(iter(self.unread.items()))
            mark = max(start, marks.get(str(channel.id), 0))
            if newest > mark:
                try:
                    await self._read_channel(channel, mark, newest)
                except discord.Forbidden:
                    self.left_out[channel.id] = _NO_PERMISSION
                except discord.NotFound:
                    pass
                self.reached[channel.id] = max(newest, self.reached.get(channel.id, 0))
            del self.unread[channel]

    async def _read_channel(self, channel: Any, mark: int, newest: int) -> None:
        is_thread = isinstance(channel, discord.Thread)
        parent = channel.parent if is_thread else channel
        place = reading.place_of(channel)
        if not (parent and place and self._moderation.communities.judges(self.community, place)):
            return
        held = parent.permissions_for(self._guild.me)
        if not held >= access.to_read(parent):
            if held.view_channel:
                self.left_out[channel.id] = _NO_PERMISSION
            return
        if is_thread and channel.id > max(mark, self._oldest):
            title = reading.read_title(channel, place, self._retention)
            await self._submit(replace(title, sent_at=snowflake_time(channel.id)))
        if not isinstance(channel, discord.ForumChannel):
            await self._read_messages(channel, place, mark, newest)
        if isinstance(channel, discord.TextChannel | discord.ForumChannel):
            await self._add_archived_threads(channel, max(mark, self._oldest))

    async def _read_messages(self, channel: Any, place: Place, mark: int, newest: int) -> None:
        """Newest first, since those are the ones that members still see."""
        count = 0
        span = {"after": discord.Object(mark), "before": discord.Object(newest + 1)}
        async for post in channel.history(limit=None, oldest_first=False, **span):
            count += 1
            if count > MAX_MESSAGES or post.id < self._oldest:
                self.left_out[channel.id] = (
                    f"the bot reads back {MAX_HOURS} hours and {MAX_MESSAGES:,} messages at most, "
                    f"so [this one]({post.jump_url}) and those before it are left"
                )
                return
            if reading.is_written(post) and await self._is_judged(post, place):
                late: dict[str, Any] = {"position": post.id, "sent_at": post.created_at}
                await self._submit(await reading.read_message(post, place, self._retention, **late))

    async def _add_archived_threads(self, channel: Any, since: int) -> None:
        """The gateway leaves these out, and anyone can archive a thread of their own."""
        async for thread in channel.archived_threads(limit=None):
            if thread.archive_timestamp < snowflake_time(since):
                return
            self.unread |= _newest_in([thread])

    async def _is_judged(self, post: discord.Message, place: Place) -> bool:
        """History gives no roles, so they are asked for where any is exempt."""
        communities, author = self._moderation.communities, post.author.id
        known = communities.get(self.community)
        if known and known.settings.exempt_roles and author not in self._roles:
            try:
                self._roles[author] = reading.roles_of(await self._guild.fetch_member(author))
            except discord.NotFound:  # A webhook, or someone who has left.
                self._roles[author] = frozenset()
        return communities.judges(self.community, place, self._roles.get(author, frozenset()))

    async def _submit(self, message: Message) -> None:
        if self._moderation.is_stopping:
            await asyncio.Future()  # The gap stays open, for the next start.
        await self._moderation.pipeline.inbox.put_late(message)


def _newest_in(channels: Iterable[Any]) -> dict[Any, int]:
    """A forum's is its newest post."""
    return {each: id for each in channels if (id := getattr(each, "last_message_id", None))}
