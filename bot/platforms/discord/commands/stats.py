"""`/stats`: the server's rates, and a button for an admin to accept what its labels suggest."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any

import discord
from discord import app_commands

from bot import charts
from bot.domain.community import Community
from bot.domain.rates import Rates, Report, percent
from bot.errors import UserError
from bot.moderation.rates import adapt, survey, wording
from bot.platforms.discord import access
from bot.platforms.discord.interactions import Interaction, button, defer, handles, reply, view_of
from bot.platforms.discord.text import lines_within

_LISTED = 8


@app_commands.command(name="stats", description="How much of the swearing here is hate")
@app_commands.guild_only()
async def command(interaction: Interaction) -> None:
    visibility = access.visibility_of(access.require_moderator(interaction))
    community = access.require_community(interaction)
    await defer(interaction)
    moderation = interaction.client.moderation
    db, model = moderation.db, moderation.judge.classifier

    report = await survey.measure(db, community.id, visibility, channels=_LISTED)
    embed = _embed(report, community, model.model)
    if not await survey.sees_all(db, community.id, visibility):
        embed.set_footer(text="Only the channels that you can see.")
    parts: dict[str, Any] = {"embed": embed}
    if report.overall.hate:
        panels = wording.panels(report, await survey.history(db, community.id, visibility))
        chart = await charts.render(panels, "png", charts.DARK)
        parts["file"] = discord.File(BytesIO(chart), "rates.png", description=panels[0].title)
        embed.set_image(url="attachment://rates.png")
    if suggestion := await survey.suggestion(db, community, model, visibility):
        embed.add_field(name="Suggestion", value=wording.proposal(suggestion), inline=False)
        terms = (suggestion.action, suggestion.threshold)
        parts["view"] = view_of(button("Accept (admins)", "suggestion", *terms))
    await reply(interaction, **parts)


@handles("suggestion")
async def _accept(interaction: Interaction, action: str, threshold: str) -> None:
    admin = access.require_admin(interaction)
    community = access.require_community(interaction)
    await defer(interaction)
    moderation = interaction.client.moderation
    model = moderation.judge.classifier
    # Labels, settings or the model may have changed since the button was made.
    found = await survey.suggestion(moderation.db, community, model, access.visibility_of(admin))
    if found is None or (found.action, str(found.threshold)) != (action, threshold):
        raise UserError(adapt.OUTDATED)
    await moderation.communities.change(
        community.id,
        lambda settings: adapt.accept(found, settings, model.thresholds),
        access.person(admin),
        f"Accepted a suggestion: {wording.change(found)}",
    )
    await reply(interaction, f"Done. {wording.change(found)}. `/policy undo` takes it back.")


def _embed(report: Report, community: Community, model: str) -> discord.Embed:
    embed = discord.Embed(
        title=f"Profanity and hate in the last {survey.DAYS} days",
        description=wording.summary(report, sampling=community.settings.sample_rate > 0),
    )
    channels = {f"<#{id}>": rates for id, rates in report.channels.items()}
    categories = {wording.category_name(c): rates for c, rates in report.categories.items()}
    for name, text in (
        ("Busiest channels", _breakdown(channels)),
        ("Kinds of profanity", _breakdown(categories)),
        ("Recalibration", wording.caution(community.calibration, model)),
    ):
        if text:
            embed.add_field(name=name, value=text, inline=False)
    return embed


def _breakdown(parts: Mapping[str, Rates]) -> str:
    lines = [
        f"{name}: {percent(rates.profane.value)} profane; "
        f"hate among those: {wording.figure(rates.hate_if_profane)}"
        for name, rates in parts.items()
        if rates.profane
    ]
    return lines_within(lines[:_LISTED])
