"""What is posted in the log channel: cards, raid alerts and announcements."""

from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from typing import Any

import discord
from async_lru import alru_cache

from bot.domain.case import Posted, Raid, RaidTally
from bot.domain.community import Community
from bot.domain.step import Announcement, CaseFile
from bot.moderation.platform import Refused
from bot.platforms.discord import cards
from bot.platforms.discord.access import PLATFORM, all_readers_can_see
from bot.platforms.discord.connection import Connection, fetch_whole
from bot.platforms.discord.effects.calls import Caller, as_posted, explained, nonce_for, require
from bot.platforms.discord.interactions import button, view_of


class LogPosts(Caller):
    def __init__(self, client: Connection) -> None:
        super().__init__(client)
        self._channel_elsewhere = alru_cache(ttl=60)(self._fetch_channel)

    @explained
    async def show_card(self, file: CaseFile, community: Community) -> Posted | None:
        case = file.case

        def render(log: discord.abc.GuildChannel) -> dict[str, Any]:
            show = case.community.platform == PLATFORM and all_readers_can_see(log, case.place)
            view = cards.card_buttons(case, show_text=show)
            return {"embed": cards.card(file, show_text=show), "view": view}

        # A card stays where it was posted, though the log channel may have moved since.
        if case.card and await self._edit(case.card, community, render):
            return case.card
        if case.card and not (case.status.awaits_review and case.evidence):
            return None  # A moderator has cleared it away, and there is nothing left to do.
        log = await self._log_channel(community)
        body = render(log)
        card = await log.send(**body, nonce=nonce_for("card", case.id, case.message_id, case.card))
        # A repeat is answered with the first post, which shows the case as it was then.
        if [_gist(embed) for embed in card.embeds] != [_gist(body["embed"])]:
            await card.edit(**body)
        return as_posted(card)

    @explained
    async def show_raid(self, raid: Raid, tally: RaidTally, community: Community) -> Posted | None:
        body: dict[str, Any] = {"embed": cards.raid_alert(raid, tally, community)}
        if community.id.platform == PLATFORM:
            body["view"] = view_of(button("List its cases", "raid", raid.id))
        else:
            body["embed"].clear_fields()
        if raid.alert:
            await self._edit(raid.alert, community, lambda _: body)
            return raid.alert
        if role := community.settings.raid_ping_role:
            body["content"] = f"<@&{role}>"
            body["allowed_mentions"] = discord.AllowedMentions(roles=[discord.Object(role)])
        nonce = nonce_for("raid", raid.id, raid.started_at)
        log = await self._log_channel(community)
        return as_posted(await log.send(**body, nonce=nonce))

    @explained
    async def announce(self, announcement: Announcement, community: Community) -> None:
        log = await self._log_channel(community)
        embed = discord.Embed(title=announcement.title, description=announcement.text[:3800])
        files = []
        if about := announcement.about:
            link = f"https://discord.com/channels/{log.guild.id}/{about.channel_id}"
            embed.description = f"{embed.description} [Go to it]({link}/{about.message_id})"
        if announcement.png and log.permissions_for(log.guild.me).attach_files:
            files.append(discord.File(BytesIO(announcement.png), "chart.png"))
            embed.set_image(url="attachment://chart.png")
        await log.send(embed=embed, files=files)

    async def _edit(
        self,
        posted: Posted,
        community: Community,
        render: Callable[[discord.abc.GuildChannel], dict[str, Any]],
    ) -> bool:
        """False if the message or its channel is gone."""
        channel = await self._text_channel(posted.channel_id, community)
        if channel is None:
            return False
        require(channel, discord.Permissions(view_channel=True))
        try:
            await self._own_message(posted).edit(**render(channel))
        except discord.NotFound:
            return False
        return True

    async def _text_channel(
        self, channel_id: str | None, community: Community
    ) -> discord.TextChannel | None:
        """None only if it has been deleted. In an outage, a server arrives with no channels."""
        if channel_id is None:
            return None
        if community.id.platform == PLATFORM:
            channel: object = self._guild(community.id).get_channel(int(channel_id))
        else:  # Another platform's cards may go to any server.
            channel = self._client.get_channel(int(channel_id))
            channel = channel or await self._channel_elsewhere(int(channel_id))
        return channel if isinstance(channel, discord.TextChannel) else None

    async def _fetch_channel(self, channel_id: int) -> object:
        """For one whose shard is down, or is another process's."""
        with suppress(discord.NotFound):
            data: Any = await self._client.http.get_channel(channel_id)
            if guild_id := data.get("guild_id"):
                return (await fetch_whole(self._client, int(guild_id))).get_channel(channel_id)
        return None

    async def _log_channel(self, community: Community) -> discord.TextChannel:
        log = await self._text_channel(community.settings.log_channel, community)
        if log is None:
            raise Refused("the log channel has been deleted")
        if log.permissions_for(log.guild.default_role).view_channel:
            raise Refused("everyone can read the log channel")
        require(log, discord.Permissions(view_channel=True, send_messages=True, embed_links=True))
        return log


def _gist(embed: discord.Embed) -> tuple[str | None, ...]:
    return embed.title, embed.description, *(field.value for field in embed.fields)
