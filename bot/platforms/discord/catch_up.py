"""Judge what was sent while the bot was not listening: each new session leaves a gap."""

import asyncio
import logging
from contextlib import suppress
from datetime import timedelta

import discord

from bot.moderation.core import Moderation
from bot.moderation.worker import RETRY_DELAYS
from bot.platforms.discord import access
from bot.platforms.discord.history import Gap
from bot.platforms.discord.text import lines_within
from bot.store.bookmarks import EVERYWHERE
from bot.store.engine import Unavailable

log = logging.getLogger(__name__)

_SERVERS_AT_ONCE = 4
# A minute, in IDs: far longer than a message in one channel can overtake one in another.
_DISORDER = 60_000 << 22


class CatchUp:
    def __init__(self, moderation: Moderation, retention: timedelta) -> None:
        # By server. While it has one, its bookmarks stay put, so a crash leaves the gap open.
        self.gaps: dict[int, Gap] = {}
        self._moderation = moderation
        self._retention = retention
        self._turns: asyncio.Queue[int] = asyncio.Queue()

    def open_gap(self, guild: discord.Guild) -> None:
        """A newer gap takes in one that is still open."""
        if self._moderation.communities.get(access.community_id(guild.id)):
            if guild.id not in self.gaps:
                self._turns.put_nowait(guild.id)
            self.gaps[guild.id] = Gap(guild, self._moderation, self._retention)

    def hear(self, guild_id: int, channel_id: int, message_id: int) -> None:
        """Note that a channel has been dealt with up to this message."""
        if gap := self.gaps.get(guild_id):
            gap.reached[channel_id] = max(message_id, gap.reached.get(channel_id, 0))
        else:
            marks = {str(channel_id): message_id, EVERYWHERE: message_id - _DISORDER}
            self._moderation.bookmarks.move(access.community_id(guild_id), marks)

    async def run(self) -> None:
        await asyncio.gather(*(self._take_turns() for _ in range(_SERVERS_AT_ONCE)))

    async def _take_turns(self) -> None:
        while True:
            guild_id = await self._turns.get()
            gap = self.gaps[guild_id]
            await self._fill(guild_id, gap)
            if self.gaps[guild_id] is not gap:
                self._turns.put_nowait(guild_id)
                continue
            del self.gaps[guild_id]
            for channel_id, message_id in gap.reached.items():
                self.hear(guild_id, channel_id, message_id)

    async def _fill(self, guild_id: int, gap: Gap) -> None:
        for delay in (timedelta(), *RETRY_DELAYS):
            await asyncio.sleep(delay.total_seconds())
            if self.gaps[guild_id] is not gap:
                return
            try:
                await gap.fill()
                break
            except Exception as error:
                log.warning("Catching up on %s failed: %r", gap.community, error)
        lines = [f"<#{channel_id}>: {why}." for channel_id, why in gap.left_out.items()]
        if gap.unread:
            lines.insert(0, "Discord kept failing to give the history.")
        if lines:
            text = "Not all that was sent while the bot was offline has been judged.\n"
            with suppress(Unavailable):
                text += lines_within(lines, 3000)
                await self._moderation.warn(gap.community, "Messages missed", text)
