"""`/flags`: page through the flag log."""

from dataclasses import astuple, dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, Literal

import discord
from discord import app_commands

from bot.domain.case import Case, Status
from bot.errors import UserError
from bot.moderation import account
from bot.platforms.discord import access, cards
from bot.platforms.discord.interactions import (
    Interaction,
    button,
    component_id,
    defer,
    handles,
    reply,
    view_of,
)
from bot.platforms.discord.text import ago, spoiler
from bot.platforms.links import link_to
from bot.store import cases
from bot.store.cases import CaseFilter
from bot.store.columns import member_key

PAGE_SIZE = 8


@dataclass(frozen=True, slots=True)
class _Query:
    """All text and all short, since it travels in the ID of the Older button."""

    member: str = ""
    channel: str = ""
    status: str = ""
    since: str = ""
    until: str = ""
    raid: str = ""


@app_commands.command(name="flags", description="Page through the flag log")
@app_commands.describe(
    member="Only this member's cases",
    channel="Only this channel's, with its threads",
    status="Only cases with this status",
    since="The first day, as YYYY-MM-DD (UTC)",
    until="The last day, as YYYY-MM-DD (UTC)",
)
@app_commands.guild_only()
async def command(
    interaction: Interaction,
    member: discord.User | None = None,
    channel: app_commands.AppCommandChannel | app_commands.AppCommandThread | None = None,
    status: Literal["open", "appealed", "upheld", "overturned"] | None = None,
    since: str = "",
    until: str = "",
) -> None:
    who, where = (str(each.id) if each else "" for each in (member, channel))
    await _show(interaction, _Query(who, where, status or "", _day(since), _day(until)))


@handles("flags")
async def _older(interaction: Interaction, before_id: str, *query: str) -> None:
    await _show(interaction, _Query(*query), int(before_id))


@handles("raid")
async def _raid(interaction: Interaction, raid_id: str) -> None:
    await _show(interaction, _Query(raid=raid_id))


def _day(text: str) -> str:
    try:
        day = text.strip() and date.fromisoformat(text.strip())
    except ValueError:
        day = date.min
    if day and not 2015 <= day.year < 9999:
        raise UserError("Write a date as YYYY-MM-DD, such as 2027-01-31.")
    return f"{day:%Y%m%d}" if day else ""


def _midnight(day: str, days_later: int = 0) -> datetime | None:
    if not day:
        return None
    return datetime.combine(date.fromisoformat(day), time(), UTC) + timedelta(days=days_later)


async def _show(interaction: Interaction, query: _Query, before_id: int | None = None) -> None:
    moderator = access.require_moderator(interaction)
    wanted = CaseFilter(
        community=access.require_community(interaction).id,
        visibility=access.visibility_of(moderator),
        author_key=member_key(access.PLATFORM, query.member) if query.member else None,
        channel_id=query.channel or None,
        statuses=[Status(query.status)] if query.status else None,
        raid_id=int(query.raid) if query.raid else None,
        since=_midnight(query.since),
        until=_midnight(query.until, days_later=1),
    )
    await defer(interaction)
    async with interaction.client.moderation.db.read() as conn:
        found = await cases.search(conn, wanted, limit=PAGE_SIZE + 1, before_id=before_id)
    if not found:
        await reply(interaction, "No case matches, in the channels that you can see.")
        return
    page = found[:PAGE_SIZE]
    embed = discord.Embed(title="Flag log, newest first")
    for case in page:
        embed.add_field(name=_heading(case), value=_entry(case), inline=False)
    options = [discord.SelectOption(label=_heading(case), value=str(case.id)) for case in page]
    items: list[discord.ui.Item[Any]] = [
        discord.ui.Select(
            custom_id=component_id("open"), placeholder="Open a case", options=options
        )
    ]
    if len(found) > PAGE_SIZE:
        items.append(button("Older", "flags", page[-1].id, *astuple(query)))
    await reply(interaction, embed=embed, view=view_of(*items))


def _heading(case: Case) -> str:
    return f"Case {case.id}: {case.action}, hate {case.hate:.2f}"


def _entry(case: Case) -> str:
    author = f"<@{case.member.id}> " if case.member else ""
    where = f"{author}in <#{case.place.lineage[-1]}> {ago(case.created_at)}"
    text = spoiler(case.evidence.text, 100) if case.evidence else account.REASONS[case.trigger]
    return f"{where}, {cards.status_word(case)} ([link]({link_to(case)}))\n{text}"
