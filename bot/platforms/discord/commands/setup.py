"""`/setup`: switch the bot on in a server, see its status, or pause it."""

from typing import Any, Literal

import discord
from discord import app_commands

from bot.domain.settings import Mode, Settings
from bot.errors import UserError
from bot.platforms.discord import access, permissions
from bot.platforms.discord.interactions import Interaction, defer, reply
from bot.platforms.discord.sample_card import sample_card
from bot.platforms.discord.text import inert, lines_within

_MODES = {
    Mode.WATCH: "watch: cards show what the bot would do, and members notice nothing",
    Mode.ENFORCE: "enforce: the bot warns and deletes",
}
_NOT_COVERED = (
    "Images, video, voice, other languages than English, text files over 16 kB, and private "
    "threads that the bot is not in. The model makes mistakes, so watch for a few days before "
    "you enforce."
)


@app_commands.command(name="setup", description="Set the bot up here, see its status or pause it")
@app_commands.describe(
    log_channel="A private channel for the moderators' cards",
    mode="watch (the default) only logs; enforce also warns and deletes",
    dms="Also tell members by direct message (default: no)",
    moderator_role="A role that may review, besides Manage Messages; @everyone clears it",
    paused="Stop judging, or start again",
)
@app_commands.guild_only()
@app_commands.default_permissions(manage_guild=True)
async def command(
    interaction: Interaction,
    log_channel: discord.TextChannel | None = None,
    mode: Literal["watch", "enforce"] | None = None,
    dms: bool | None = None,
    moderator_role: discord.Role | None = None,
    paused: bool | None = None,
) -> None:
    admin = access.require_admin(interaction)
    guild = admin.guild
    communities = interaction.client.moderation.communities
    id = access.community_id(guild.id)
    if log_channel and log_channel.permissions_for(guild.default_role).view_channel:
        raise UserError(
            f"Everyone can read {log_channel.mention}, and cards quote hateful text. Make it "
            "private, or pick another. Nothing was changed."
        )
    known = communities.get(id)
    if log_channel is None and known is None:
        raise UserError(
            "hatescreen is not set up here yet. Run `/setup log_channel:` with a channel that "
            "only your moderators and the bot can read."
        )
    await defer(interaction)

    given = {"log_channel": log_channel and str(log_channel.id), "mode": mode, "dms": dms}
    chosen: dict[str, Any] = {k: v for k, v in {**given, "paused": paused}.items() if v is not None}
    if moderator_role:
        chosen["moderator_role"] = None if moderator_role.is_default() else str(moderator_role.id)
    summary = "Setup: " + ", ".join(f"{k.replace('_', ' ')} {v}" for k, v in chosen.items())
    if mode == "enforce" and known and known.settings.mode is Mode.WATCH:
        chosen["watched_until"] = interaction.id
    # What was sent before the first /setup, or during a pause, is never read from history.
    bookmarks = interaction.client.moderation.bookmarks
    if known and known.settings.paused:
        await bookmarks.start_at(id, interaction.id)
    await communities.change(
        id, lambda old: old.changed(**chosen), access.person(admin), summary, undoable=False
    )
    if known is None:
        await bookmarks.start_at(id, interaction.id)
    settings = (await communities.update(id, name=guild.name)).settings

    if log_channel:
        held = log_channel.permissions_for(guild.me)
        if held.send_messages and held.embed_links:
            await log_channel.send(embed=sample_card(guild.me, log_channel))
    await reply(interaction, embed=_status(guild, settings))


def _status(guild: discord.Guild, settings: Settings) -> discord.Embed:
    role = f" or <@&{settings.moderator_role}>" if settings.moderator_role else ""
    lines = [
        f"**Mode:** {_MODES[settings.mode]}",
        f"**Log channel:** <#{settings.log_channel}>",
        f"**Moderators:** Manage Messages{role}",
        f"**DMs to members:** {'on' if settings.dms else 'off'}",
        "Resume with `/setup paused: False`."
        if settings.paused
        else "Tune it with `/policy`, or pause it with `/setup paused: True`.",
    ]
    title = "hatescreen is paused" if settings.paused else "hatescreen is running"
    embed = discord.Embed(title=title, description="\n".join(lines))
    problems = permissions.problems(guild, settings)
    if above := permissions.roles_out_of_reach(guild, settings):
        names = ", ".join(inert(role.name[:30]) for role in above[:5])
        problems.append(f"To time out holders of {names}, drag the bot's role above theirs.")
    needs = lines_within(problems) or "The bot has all that it needs."
    embed.add_field(name="Permissions", value=needs, inline=False)
    return embed.add_field(name="Not covered", value=_NOT_COVERED, inline=False)
