"""What is posted in the log channel: cards, raid alerts and announcements."""

from collections.abc import Callable
from io import BytesIO
from typing import Any

import discord

from bot.domain.case import Posted, Raid, RaidTally
from bot.domain.community import Community
from bot.domain.step import Announcement, CaseFile
from bot.moderation.platform import Refused, TryLater
from bot.platforms.discord import cards
from bot.platforms.discord.access import PLATFORM, all_readers_can_see
from bot.platforms.discord.effects.calls import Caller, as_posted, explained, nonce_for, require
from bot.platforms.discord.interactions import button, view_of


class LogPosts(Caller):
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
        log = self._log_channel(community)
        nonce = nonce_for("card", case.id, case.message_id, case.card)
        return as_posted(await log.send(**render(log), nonce=nonce))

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
        return as_posted(await self._log_channel(community).send(**body, nonce=nonce))

    @explained
    async def announce(self, announcement: Announcement, community: Community) -> None:
        log = self._log_channel(community)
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
        channel = self._text_channel(posted.channel_id, community)
        if channel is None:
            return False
        require(channel, discord.Permissions(view_channel=True))
        try:
            await self._own_message(posted).edit(**render(channel))
        except discord.NotFound:
            return False
        return True

    def _text_channel(
        self, channel_id: str | None, community: Community
    ) -> discord.TextChannel | None:
        """None only if it has been deleted. In an outage, a server arrives with no channels."""
        if channel_id is None:
            return None
        if community.id.platform == PLATFORM:
            channel: object = self._guild(community.id).get_channel(int(channel_id))
        else:  # Another platform's cards may go to any server.
            channel = self._client.get_channel(int(channel_id))
            if channel is None and not self._client.knows_every_channel():
                raise TryLater("Discord is not connected", seconds=1)
        return channel if isinstance(channel, discord.TextChannel) else None

    def _log_channel(self, community: Community) -> discord.TextChannel:
        log = self._text_channel(community.settings.log_channel, community)
        if log is None:
            raise Refused("the log channel has been deleted")
        if log.permissions_for(log.guild.default_role).view_channel:
            raise Refused("everyone can read the log channel")
        require(log, discord.Permissions(view_channel=True, send_messages=True, embed_links=True))
        return log
