"""`/privacy`: any member can see, export and erase what is stored on them."""

import asyncio
import gzip
import io
import json
from datetime import timedelta

import discord
from discord import app_commands
from discord.ext.commands import CooldownMapping

from bot.domain.message import CommunityId
from bot.errors import UserError
from bot.moderation.communities import LEAVING_GRACE
from bot.moderation.disclosure import disclosure
from bot.moderation.privacy import REVIEW_GRACE, Erasure, Holdings
from bot.platforms.discord import access
from bot.platforms.discord.interactions import (
    Interaction,
    button,
    defer,
    handles,
    rate_limited,
    reply,
    view_of,
)
from bot.platforms.discord.text import ago

_REVIEW_HOURS = REVIEW_GRACE // timedelta(hours=1)
_KEPT = (
    "- **A live strike**, as a keyed hash and its expiry, so that erasing is no escape.\n"
    f"- **An open case**, until moderators review it or {_REVIEW_HOURS} hours pass.\n"
    "- **A case's scores, outcome, time, channel and message ID**, without your name or text, "
    "to measure the bot's mistakes.\n"
    "- **Backups and exports** made earlier by whoever runs the bot, until they delete them."
)
# Each press reads or rewrites all of a member's cases.
_presses: CooldownMapping[Interaction] = CooldownMapping.from_cooldown(
    5, 60, lambda interaction: interaction.user.id
)


@app_commands.command(name="privacy", description="See, export or erase what is stored on you")
@rate_limited(5)
async def command(interaction: Interaction) -> None:
    await defer(interaction)
    config = interaction.client.config
    embed = discord.Embed(
        title=f"What is stored on you {_scope_words(interaction)}",
        description=_inventory(await _holdings(interaction)),
    )
    why = (
        "A message that is flagged or reported is kept, encrypted, with its author's name and ID "
        "and an excerpt of the message that it answers, so that moderators can review it and its "
        f"author can appeal. That goes after {config.retention_days} days, or "
        f"{LEAVING_GRACE // timedelta(hours=1)} hours after the bot leaves the server. "
        "Other messages leave no text and no author."
    )
    embed.add_field(name="What is kept, and why", value=why, inline=False)
    embed.add_field(name="What outlasts an erasure", value=_KEPT, inline=False)
    url = config.discord.privacy_policy_url
    policy = url or "Whoever runs this bot has not linked one. Ask this server's admins."
    embed.add_field(name="Privacy policy", value=policy, inline=False)
    view = view_of(button("Export", "privacy-export"), button("Erase", "privacy-erase"))
    await reply(interaction, embed=embed, view=view)


@handles("privacy-export")
async def _export(interaction: Interaction) -> None:
    _count_press(interaction)
    await defer(interaction)
    holdings = await _holdings(interaction)
    file = await asyncio.to_thread(_as_file, holdings, interaction.filesize_limit)
    content = f"What is stored on you {_scope_words(interaction)}. It leaves out other people."
    await reply(interaction, content, file=file)


@handles("privacy-erase")
async def _ask_first(interaction: Interaction) -> None:
    question = (
        f"Erase your text, name and ID {_scope_words(interaction)}, from moderators' cards too? "
        "It cannot be undone, and an erased case cannot be appealed or reposted. "
        f"These stay:\n{_KEPT}"
    )
    confirm = button("Yes, erase", "privacy-confirm", style=discord.ButtonStyle.danger)
    await reply(interaction, question, view=view_of(confirm, button("Cancel", "privacy-cancel")))


@handles("privacy-confirm")
async def _erase(interaction: Interaction) -> None:
    _count_press(interaction)
    await interaction.response.defer()
    erasure = await interaction.client.moderation.privacy.erase_member(
        access.PLATFORM, str(interaction.user.id), _scope(interaction)
    )
    await interaction.edit_original_response(content=_outcome(erasure), view=None)


@handles("privacy-cancel")
async def _cancel(interaction: Interaction) -> None:
    await interaction.response.edit_message(content="Cancelled. Nothing was erased.", view=None)


def _scope(interaction: Interaction) -> CommunityId | None:
    return access.community_id(interaction.guild_id) if interaction.guild_id else None


def _scope_words(interaction: Interaction) -> str:
    return "in this server" if interaction.guild_id else "in every server"


async def _holdings(interaction: Interaction) -> Holdings:
    privacy = interaction.client.moderation.privacy
    return await privacy.holdings(access.PLATFORM, str(interaction.user.id), _scope(interaction))


def _count_press(interaction: Interaction) -> None:
    bucket = _presses.get_bucket(interaction)
    if bucket and (wait := bucket.update_rate_limit()):
        raise app_commands.CommandOnCooldown(bucket, wait)


def _inventory(holdings: Holdings) -> str:
    counts = {
        "Cases with your text and name": len(holdings.cases),
        "Your appeals, reports, reviews and edits": len(holdings.events),
        "Excerpts of yours, in the cases of people who answered you": len(holdings.excerpts),
        "Live strikes": len(holdings.strike_expiries),
        "Changes of settings that you made": holdings.settings_changes,
    }
    lines = [f"{name}: {count:,}" for name, count in counts.items() if count] or ["Nothing."]
    if expiries := [case.expires_at for case in holdings.cases if case.expires_at]:
        lines.append(f"The last of that text goes by itself {ago(max(expiries))}.")
    if holdings.strike_expiries:
        lines.append(f"The last strike expires {ago(max(holdings.strike_expiries))}.")
    return "\n".join(lines)


def _as_file(holdings: Holdings, most_bytes: int) -> discord.File:
    text = json.dumps(disclosure(holdings), indent=2, ensure_ascii=False)
    data, name = text.encode(errors="backslashreplace"), "hatescreen-data.json"
    if len(data) > most_bytes:
        data, name = gzip.compress(data), f"{name}.gz"
    if len(data) > most_bytes:
        raise UserError("That is more than Discord lets the bot send. Ask whoever runs the bot.")
    return discord.File(io.BytesIO(data), name, spoiler=True)


def _outcome(erasure: Erasure) -> str:
    lines = [f"Done. Cases erased: {erasure.erased:,}."]
    if erasure.awaiting_review:
        lines.append(
            f"Open cases: {erasure.awaiting_review:,}. "
            f"Each is erased at its review, or after {_REVIEW_HOURS} hours."
        )
    if erasure.live_strikes:
        lines.append(f"Live strikes: {erasure.live_strikes:,}. Each stays until it expires.")
    return "\n".join(lines)
