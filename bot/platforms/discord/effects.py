"""The calls that moderation makes on Discord.

Permissions are checked before each one: Discord bans an address that makes many refused calls.
"""

import functools
import hashlib
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from io import BytesIO
from typing import Any, ParamSpec, TypeVar

import discord

from bot.domain.case import Case, Posted, Raid, RaidTally
from bot.domain.community import Community
from bot.domain.step import Announcement, CaseFile, Notice
from bot.moderation.platform import Refused, TryLater
from bot.platforms.discord import cards, notices
from bot.platforms.discord.access import PLATFORM, all_readers_can_see
from bot.platforms.discord.interactions import button, view_of
from bot.platforms.discord.permissions import missing
from bot.platforms.discord.text import DESCRIPTION_LIMIT, inert, length, text_file

P = ParamSpec("P")
T = TypeVar("T")

_BULK_AGE_LIMIT = timedelta(days=13)
_CAUSES = {
    10003: "the channel has been deleted",
    10007: "they have left the server",
    10013: "their account is gone",
    50001: "the bot cannot see the channel",
    50007: "their DMs are closed",
    50278: "their DMs are closed",
    50013: "the bot lacks a permission",
    50083: "the thread is archived",
    160005: "the thread is locked",
    200000: "AutoMod blocked it",
}


def _explained(call: Callable[P, Awaitable[T]]) -> Callable[P, Any]:
    """Discord's refusals become words for the card. Its own faults are left to be retried."""

    @functools.wraps(call)
    async def explained(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return await call(*args, **kwargs)
        except discord.HTTPException as error:
            if error.status >= 500 or error.status == 429 or error.code == 40003:
                raise
            raise Refused(_CAUSES.get(error.code, f"Discord refused ({error.code})")) from error

    return explained


def _nonce(*parts: object) -> str:
    """Discord posts a message only once for a nonce, so a repeat after a crash is harmless."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def _posted(message: discord.Message) -> Posted:
    return Posted(str(message.channel.id), str(message.id))


class DiscordEffects:
    delete_limit = 100

    def __init__(self, client: discord.Client) -> None:
        self._client = client

    @_explained
    async def delete(self, cases: Sequence[Case]) -> None:
        channel = self._channel_of(cases[0], manage_messages=True)
        ids = {int(case.message_id) for case in cases}
        cutoff = discord.utils.time_snowflake(discord.utils.utcnow() - _BULK_AGE_LIMIT)
        reason = f"hatescreen case {cases[0].id}" + (" and others" if len(cases) > 1 else "")
        http = self._client.http
        if len(recent := {id for id in ids if id > cutoff}) > 1:
            with suppress(discord.NotFound):
                await http.delete_messages(channel.id, list(map(str, recent)), reason=reason)
                ids -= recent
        for id in ids:
            with suppress(discord.NotFound):
                await http.delete_message(channel.id, id, reason=reason)

    @_explained
    async def restore(self, case: Case) -> Posted:
        if case.evidence is None or case.author is None:
            raise Refused("its text has been erased")
        channel = self._channel_of(case, send_messages=True, embed_links=True)
        author = f"<@{case.author.id}>" if case.author.is_member else inert(case.author.name)
        text = inert(case.evidence.whole_text, keep_lines=True)
        body: dict[str, Any] = {"embed": discord.Embed(description=text)}
        if length(text) > DESCRIPTION_LIMIT:
            body = {"file": text_file(case.evidence.whole_text, "message.txt")}
        content = f"Restored by the moderators. {author} wrote:"
        nonce = _nonce("repost", case.message_id, case.revision)
        return _posted(await channel.send(content, nonce=nonce, **body))

    @_explained
    async def timeout(self, case: Case, until: datetime) -> None:
        member = await self._member_to_time(case)
        if member.timed_out_until == until:
            return
        if member.is_timed_out():
            raise Refused("they are timed out already")
        if member.guild_permissions.administrator:
            raise Refused("Discord never times out an owner or administrator")
        if member.top_role >= member.guild.me.top_role:
            raise Refused("their top role is not below the bot's")
        await member.timeout(until, reason=f"hatescreen case {case.id}")

    @_explained
    async def lift_timeout(self, case: Case, until: datetime) -> None:
        member = await self._member_to_time(case)
        if member.timed_out_until == until:
            await member.timeout(None, reason=f"hatescreen case {case.id} was overturned")
        elif member.is_timed_out():
            raise Refused("the one that they now have is not this case's, so it stays")

    @_explained
    async def notify(
        self, case: Case, notice: Notice, community: Community, *, by_dm: bool
    ) -> Posted | None:
        nonce = _nonce(notice, case.message_id, case.revision, by_dm)
        words = notices.wording(notice, community.settings)
        view = notices.buttons(case, notice)
        user = discord.Object(case.member.id) if case.member else None
        if by_dm and user:
            where = f"In {inert(self._guild(case).name)}, <#{case.place.lineage[-1]}>"
            dm = await self._client.create_dm(user)
            await dm.send(f"{where}: {words}", view=view, nonce=nonce)
            return None
        is_reply = notice is Notice.WARNED
        if not user and not is_reply:
            raise Refused("a webhook or bot cannot be told")
        channel = self._channel_of(case, send_messages=True, read_message_history=is_reply)
        answered = discord.MessageReference(
            message_id=int(case.message_id), channel_id=channel.id, fail_if_not_exists=False
        )
        reference: dict[str, Any] = {"reference": answered} if is_reply else {}
        only_the_author = discord.AllowedMentions(users=[user] if user else [])
        message = await channel.send(
            f"<@{user.id}> {words}" if user else words,
            view=view,
            nonce=nonce,
            allowed_mentions=only_the_author,
            **reference,
        )
        return _posted(message)

    @_explained
    async def retract(self, posted: Posted) -> None:
        with suppress(discord.NotFound):
            await self._own_message(posted).delete()

    @_explained
    async def show_card(self, file: CaseFile, community: Community) -> Posted | None:
        case = file.case

        def render(log: discord.abc.GuildChannel) -> dict[str, Any]:
            show = case.community.platform == PLATFORM and all_readers_can_see(log, case.place)
            view = cards.card_buttons(case, show_text=show)
            return {"embed": cards.card(file, show_text=show), "view": view}

        # A card stays where it was posted, though the log channel may have moved since.
        if case.card and await self._edit(case.card, render):
            return case.card
        if case.card and not (case.status.awaits_review and case.evidence):
            return None  # A moderator has cleared it away, and there is nothing left to do.
        log = self._log_channel(community)
        nonce = _nonce("card", case.id, case.message_id, case.card)
        return _posted(await log.send(**render(log), nonce=nonce))

    @_explained
    async def show_raid(self, raid: Raid, tally: RaidTally, community: Community) -> Posted | None:
        body: dict[str, Any] = {"embed": cards.raid_alert(raid, tally, community)}
        if community.id.platform == PLATFORM:
            body["view"] = view_of(button("List its cases", "raid", raid.id))
        else:
            body["embed"].clear_fields()
        if raid.alert:
            await self._edit(raid.alert, lambda _: body)
            return raid.alert
        if role := community.settings.raid_ping_role:
            body["content"] = f"<@&{role}>"
            body["allowed_mentions"] = discord.AllowedMentions(roles=[discord.Object(role)])
        nonce = _nonce("raid", raid.id, raid.started_at)
        return _posted(await self._log_channel(community).send(**body, nonce=nonce))

    @_explained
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
        self, posted: Posted, render: Callable[[discord.abc.GuildChannel], dict[str, Any]]
    ) -> bool:
        """False if the message or its channel is gone."""
        channel = self._text_channel(posted.channel_id)
        if channel is None:
            return False
        _require(channel, discord.Permissions(view_channel=True))
        try:
            await self._own_message(posted).edit(**render(channel))
        except discord.NotFound:
            return False
        return True

    def _own_message(self, posted: Posted) -> discord.PartialMessage:
        channel = self._client.get_partial_messageable(int(posted.channel_id))
        return channel.get_partial_message(int(posted.message_id))

    def _guild(self, case: Case) -> discord.Guild:
        guild = self._client.get_guild(int(case.community.id))
        if guild is None and self._client.is_ready():
            raise Refused("the bot is no longer in the server")
        if guild is None or guild.unavailable:
            raise TryLater("the server is not connected", seconds=1)
        return guild

    def _channel_of(self, case: Case, **needed: bool) -> discord.PartialMessageable:
        """An archived thread is in no cache, so its permissions are read from its channel."""
        channel = self._guild(case).get_channel(int(case.channel_id))
        if channel is None:
            raise Refused(_CAUSES[10003])
        if case.thread_id:
            needed["send_messages_in_threads"] = needed.pop("send_messages", False)
            needed.pop("embed_links", None)  # discord.py ties it to sending in the channel.
        _require(channel, discord.Permissions(view_channel=True, **needed))
        return self._client.get_partial_messageable(int(case.place.lineage[-1]))

    def _text_channel(self, channel_id: str | None) -> discord.TextChannel | None:
        channel = self._client.get_channel(int(channel_id)) if channel_id else None
        if channel is None and not self._client.is_ready():
            raise TryLater("Discord is not connected", seconds=1)
        return channel if isinstance(channel, discord.TextChannel) else None

    def _log_channel(self, community: Community) -> discord.TextChannel:
        log = self._text_channel(community.settings.log_channel)
        if log is None:
            raise Refused("the log channel has been deleted")
        if log.permissions_for(log.guild.default_role).view_channel:
            raise Refused("everyone can read the log channel")
        _require(log, discord.Permissions(view_channel=True, send_messages=True, embed_links=True))
        return log

    async def _member_to_time(self, case: Case) -> discord.Member:
        guild = self._guild(case)
        if case.member is None:
            raise Refused("the author is not a member")
        if not guild.me.guild_permissions.moderate_members:
            raise Refused("the bot lacks Timeout Members")
        return await guild.fetch_member(int(case.member.id))


def _require(channel: discord.abc.GuildChannel, needed: discord.Permissions) -> None:
    if lacking := missing(needed, channel.permissions_for(channel.guild.me)):
        raise Refused(f"the bot lacks {lacking} there")
