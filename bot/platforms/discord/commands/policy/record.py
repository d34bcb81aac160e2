"""The policy as it stands, the log of its changes, and the way back."""

from typing import Any

from discord import app_commands

from bot.domain.community import Change
from bot.domain.settings import Settings
from bot.errors import UserError
from bot.platforms.discord import access
from bot.platforms.discord.commands.policy.proposals import admins_community, propose
from bot.platforms.discord.commands.policy.scope import deleted
from bot.platforms.discord.commands.policy.wording import statements
from bot.platforms.discord.interactions import Interaction, defer, handles
from bot.platforms.discord.pages import reply_with_page
from bot.platforms.discord.text import ago

_CHANGES_SHOWN = 200


@app_commands.command(description="Show the policy")
async def show(interaction: Interaction) -> None:
    await _show(interaction, "0")


@handles("policy-show")
async def _show(interaction: Interaction, start: str) -> None:
    settings = admins_community(interaction).settings
    guild = access.require_member(interaction).guild
    lines = statements(settings, guild, interaction.client.moderation.judge.classifier.thresholds)
    if deleted(settings, guild):
        lines.insert(0, "The settings name a deleted channel or role: `/policy tidy` removes it.")
    await reply_with_page(interaction, "Policy", lines, int(start), "policy-show")


@app_commands.command(description="List who changed what")
async def history(interaction: Interaction) -> None:
    await _history(interaction, "0")


@handles("policy-history")
async def _history(interaction: Interaction, start: str) -> None:
    community = admins_community(interaction)
    await defer(interaction)
    changes = await interaction.client.moderation.communities.changes(community.id, _CHANGES_SHOWN)
    lines = list(map(_entry, changes))
    await reply_with_page(interaction, "Changes, newest first", lines, int(start), "policy-history")


@app_commands.command(description="Undo the latest change of the policy or the terms")
async def undo(interaction: Interaction) -> None:
    community = admins_community(interaction)
    await defer(interaction)
    communities = interaction.client.moderation.communities
    latest = await communities.changes(community.id, 1, undoable=True)
    if not latest:
        raise UserError("There is no change left to undo. `/setup` changes its own options back.")
    [change] = latest
    before = change.before or {}

    def restore(settings: Settings) -> Settings:
        # Whole settings are put back, which would silently drop a newer change to one of them.
        if any(getattr(settings, name) != getattr(community.settings, name) for name in before):
            raise UserError(
                "That setting has changed since the preview, so nothing was undone. "
                "See `/policy history`."
            )
        return settings.changed(**before)

    await propose(interaction, f"Undo: {change.summary}", restore, undoes=change)


def _entry(change: Change) -> str:
    who = f" <@{change.actor.id}>" if change.actor and change.actor.is_member else ""
    return f"{ago(change.at)}{who}: {change.summary}{' **(undone)**' if change.undone else ''}"


COMMANDS: tuple[Any, ...] = (show, history, undo)
