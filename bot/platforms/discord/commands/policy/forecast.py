"""The preview: what changes, and what the old and new policies would have done."""

import asyncio

import discord

from bot.domain.community import Community
from bot.domain.settings import Settings
from bot.moderation import preview
from bot.platforms.discord import access
from bot.platforms.discord.commands.policy.wording import statements
from bot.platforms.discord.interactions import Interaction
from bot.platforms.discord.text import lines_within
from classifier.verdict import Action

_OUTCOMES = {
    Action.DELETE: "Deleted",
    Action.WARN: "Warned",
    Action.REVIEW: "Sent for review",
    Action.NONE: "Left alone",
}
_NOT_REPLAYED = (
    "Your own terms, allowed words and exempt roles, since a clean message leaves no text or "
    "author. All but each message's worst swear word. What was posted while the bot was paused "
    "or in a channel then exempt. Notices, strikes, timeouts, raids and samples."
)
_REPLAYED = ("rules", "overrides", "exempt_channels")


async def forecast(
    interaction: Interaction, community: Community, proposed: Settings
) -> discord.Embed:
    moderation = interaction.client.moderation
    defaults = moderation.judge.classifier.thresholds
    guild = access.require_member(interaction).guild
    both = (community.settings, proposed)
    embed = discord.Embed(title="Preview of a change")

    old, new = (statements(settings, guild, defaults) for settings in both)
    for name, lines, others in (("Now", old, set(new)), ("After", new, set(old))):
        if differing := [line for line in lines if line not in others]:
            embed.add_field(name=name, value=lines_within(differing), inline=False)

    past = await preview.recall(moderation.db, community, defaults)
    for name, settings in zip(("Current policy", "With this change"), both, strict=True):
        effect = await asyncio.to_thread(preview.effect, past, community, settings)
        embed.add_field(name=name, value=_tally(effect))

    is_replayed = any(getattr(proposed, n) != getattr(community.settings, n) for n in _REPLAYED)
    caveat = "" if is_replayed else "**This change, so the two columns agree.** "
    embed.add_field(name="Cannot be replayed", value=caveat + _NOT_REPLAYED, inline=False)
    return embed.set_footer(text=_basis(sum(effect.actions.values()), proposed))


def _tally(effect: preview.Effect) -> str:
    lines = [f"{name}: {effect.actions[action]:,.0f}" for action, name in _OUTCOMES.items()]
    if effect.overturned or effect.confirmed:
        lines.append(
            f"Of those warned or deleted, moderators overturned {effect.overturned:,} "
            f"and marked {effect.confirmed:,} as hate."
        )
    return "\n".join(lines)


def _basis(messages: float, settings: Settings) -> str:
    basis = (
        f"The {messages:,.0f} messages of the last {preview.DAYS} days, as they were scored then. "
        "Flagged ones are exact; the rest are estimated from anonymous counters."
        if messages
        else f"No message was judged in the last {preview.DAYS} days, so there is none to replay."
    )
    return basis if settings.enforcing else f"{basis} The bot acts only once it is enforcing."
