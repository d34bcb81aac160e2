"""What members see happen: deletions, reposts, timeouts and notices."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

import discord

from bot.domain.case import Case, Posted
from bot.domain.community import Community
from bot.domain.step import Notice
from bot.moderation.platform import Refused
from bot.platforms.discord import notices
from bot.platforms.discord.effects.calls import (
    CAUSES,
    Caller,
    as_posted,
    explained,
    nonce_for,
    require,
)
from bot.platforms.discord.text import DESCRIPTION_LIMIT, inert, length, text_file

_BULK_AGE_LIMIT = timedelta(days=13)


class MemberActions(Caller):
    delete_limit = 100

    @explained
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

    @explained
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
        nonce = nonce_for("repost", case.id, case.message_id, case.revision)
        return as_posted(await channel.send(content, nonce=nonce, **body))

    @explained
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

    @explained
    async def lift_timeout(self, case: Case, until: datetime) -> None:
        member = await self._member_to_time(case)
        if member.timed_out_until == until:
            await member.timeout(None, reason=f"hatescreen case {case.id} was overturned")
        elif member.is_timed_out():
            raise Refused("the one that they now have is not this case's, so it stays")

    @explained
    async def notify(
        self, case: Case, notice: Notice, community: Community, *, by_dm: bool
    ) -> Posted | None:
        nonce = nonce_for(notice, case.id, case.message_id, case.revision, by_dm)
        words = notices.wording(notice, community.settings)
        view = notices.buttons(case, notice)
        user = discord.Object(case.member.id) if case.member else None
        if by_dm and user:
            where = f"In {inert(self._guild(case.community).name)}, <#{case.place.lineage[-1]}>"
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
        return as_posted(message)

    @explained
    async def retract(self, posted: Posted) -> None:
        with suppress(discord.NotFound):
            await self._own_message(posted).delete()

    def _channel_of(self, case: Case, **needed: bool) -> discord.PartialMessageable:
        """An archived thread is in no cache, so its permissions are read from its channel."""
        channel = self._guild(case.community).get_channel(int(case.channel_id))
        if channel is None:
            raise Refused(CAUSES[10003])
        if case.thread_id:
            needed["send_messages_in_threads"] = needed.pop("send_messages", False)
            needed.pop("embed_links", None)  # discord.py ties it to sending in the channel.
        require(channel, discord.Permissions(view_channel=True, **needed))
        return self._client.get_partial_messageable(int(case.place.lineage[-1]))

    async def _member_to_time(self, case: Case) -> discord.Member:
        guild = self._guild(case.community)
        if case.member is None:
            raise Refused("the author is not a member")
        if not guild.me.guild_permissions.moderate_members:
            raise Refused("the bot lacks Timeout Members")
        return await guild.fetch_member(int(case.member.id))
