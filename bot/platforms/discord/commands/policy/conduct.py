"""What follows a flag: the warning, DMs, strikes and raids. And the sampling of the rest."""

from typing import Any

import discord
from discord import app_commands

from bot.domain.settings import DEFAULT_WARNING, MAX_WARNING_CHARS
from bot.errors import UserError
from bot.moderation.ladders import ladder_words, parse_ladder
from bot.moderation.sampling import DAILY_SAMPLES, MOST_IN_A_DAY
from bot.platforms.discord import access
from bot.platforms.discord.commands.policy.proposals import admins_community, propose
from bot.platforms.discord.commands.policy.wording import on_or_off, sampling_words
from bot.platforms.discord.interactions import Interaction


@app_commands.command(description="Word the warning that an author gets")
@app_commands.describe(text="The new wording. Leave it out to go back to the bot's own")
async def warning(
    interaction: Interaction, text: app_commands.Range[str, 1, MAX_WARNING_CHARS] = DEFAULT_WARNING
) -> None:
    access.require_admin(interaction)
    if not any(map(str.isalnum, text)):
        raise UserError("A warning needs some words. Leave `text` out to use the bot's own.")
    note = "It follows a mention of the author. Nothing in it can ping anyone else."
    fields = {"warning": " ".join(text.split())}
    await _propose_fields(interaction, "The warning's wording", fields, note)


@app_commands.command(description="Choose whether members are also told by direct message")
@app_commands.describe(enabled="Send DMs as well as the notice in the channel")
async def dms(interaction: Interaction, enabled: bool) -> None:
    await _propose_fields(interaction, f"DMs to members: {on_or_off(enabled)}", {"dms": enabled})


@app_commands.command(description="Set how long strikes last, and the timeouts that they bring")
@app_commands.describe(
    days="Days until a new strike expires",
    ladder="The timeout at each strike, such as 0, 10m, 1h, 1d. The last repeats",
    timeouts="Time members out automatically",
)
async def strikes(
    interaction: Interaction,
    days: app_commands.Range[int, 1, 365] | None = None,
    ladder: app_commands.Range[str, 1, 200] | None = None,
    timeouts: bool | None = None,
) -> None:
    access.require_admin(interaction)
    fields: dict[str, Any] = {}
    words = []
    if days is not None:
        fields["strike_days"] = days
        words.append(f"last {days} days")
    if ladder is not None:
        fields["ladder"] = parse_ladder(ladder)
        words.append(f"ladder {ladder_words(fields['ladder'])}")
    if timeouts is not None:
        fields["timeouts"] = timeouts
        words.append(f"automatic timeouts {on_or_off(timeouts)}")
    if not fields:
        raise UserError("Give at least one of days, ladder and timeouts.")
    note = "Only a deletion or a moderator's confirmation is a strike. Live ones keep their expiry."
    await _propose_fields(interaction, f"Strikes: {'; '.join(words)}", fields, note)


@app_commands.command(description="Set what counts as a raid, and whom it pings")
@app_commands.describe(
    flags="This many flags in a minute start raid mode",
    ping="The role that a raid's alert pings, once; @everyone clears it",
)
async def raids(
    interaction: Interaction,
    flags: app_commands.Range[int, 4, 500] | None = None,
    ping: discord.Role | None = None,
) -> None:
    log_channel = admins_community(interaction).settings.log_channel
    fields: dict[str, Any] = {}
    words, note = [], ""
    if flags is not None:
        fields["raid_flags"] = flags
        words.append(f"{flags} flags in a minute")
    if ping and ping.is_default():
        fields["raid_ping_role"] = None
        words.append("ping nobody")
    elif ping:
        fields["raid_ping_role"] = str(ping.id)
        words.append(f"ping {ping.mention}")
        note = _why_unheard(ping, log_channel)
    if not fields:
        raise UserError("Give flags, ping or both.")
    await _propose_fields(interaction, f"Raids: {'; '.join(words)}", fields, note)


@app_commands.command(description="Review a few unflagged messages, to measure what is missed")
@app_commands.describe(percent="At most this share of messages, up to 5. 0 turns it off")
async def sampling(interaction: Interaction, percent: app_commands.Range[float, 0.0, 5.0]) -> None:
    rate = percent / 100
    note = (
        f"However busy the server, that is about {DAILY_SAMPLES} cards a day and never over "
        f"{MOST_IN_A_DAY}. Each has a link and no text or author. Rulings on them feed `/stats`."
    )
    summary = f"Sampling: {sampling_words(rate)}"
    await _propose_fields(interaction, summary, {"sample_rate": rate}, note if rate else "")


async def _propose_fields(
    interaction: Interaction, summary: str, fields: dict[str, Any], note: str = ""
) -> None:
    await propose(interaction, summary, lambda old: old.changed(**fields), note=note)


def _why_unheard(role: discord.Role, log_channel: str | None) -> str:
    log = role.guild.get_channel(int(log_channel)) if log_channel else None
    if log and not log.permissions_for(role).view_channel:
        return f"**The ping will reach only holders who can see {log.mention}.** Let the role in."
    if log and not (role.mentionable or log.permissions_for(role.guild.me).mention_everyone):
        return (
            "**The ping will not sound yet.** Let anyone mention the role, or allow the bot "
            f"Mention All Roles in {log.mention}."
        )
    return ""


COMMANDS: tuple[Any, ...] = (warning, dms, strikes, raids, sampling)
