"""A change that waits for an admin to press Apply."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

import discord

from bot import clock
from bot.domain.community import Change, Community
from bot.domain.message import CommunityId
from bot.domain.settings import Settings
from bot.errors import UserError
from bot.platforms.discord import access
from bot.platforms.discord.commands.policy.forecast import forecast
from bot.platforms.discord.interactions import Interaction, button, defer, handles, reply, view_of

Edit = Callable[[Settings], Settings]

_LIFETIME = timedelta(minutes=15)


@dataclass(frozen=True, slots=True)
class _Proposal:
    community: CommunityId
    # An edit rather than its result, so that a colleague's change in the meantime is kept.
    edit: Edit
    summary: str
    undoes: Change | None
    expires_at: datetime


# Not stored: a preview that outlived a restart would be stale, and making another costs nothing.
_waiting: dict[str, _Proposal] = {}


def admins_community(interaction: Interaction) -> Community:
    access.require_admin(interaction)
    return access.require_community(interaction)


async def propose(
    interaction: Interaction,
    summary: str,
    edit: Edit,
    *,
    note: str = "",
    undoes: Change | None = None,
) -> None:
    """Show what `edit` would have done, with Apply and Cancel. `summary` goes in the log."""
    community = admins_community(interaction)
    proposed = edit(community.settings)
    if proposed == community.settings and not undoes:
        raise UserError("That is the policy already, so there is nothing to change.")
    if not interaction.response.is_done():
        await defer(interaction)
    embed = await forecast(interaction, community, proposed)
    embed.description = f"{summary}\n{note}".strip()

    now = clock.now()
    for expired in [token for token, each in _waiting.items() if each.expires_at <= now]:
        del _waiting[expired]
    token = secrets.token_hex(8)
    _waiting[token] = _Proposal(community.id, edit, summary, undoes, now + _LIFETIME)
    apply = button("Apply", "policy-apply", token, style=discord.ButtonStyle.primary)
    view = view_of(apply, button("Cancel", "policy-cancel", token))
    await reply(interaction, embed=embed, view=view)


@handles("policy-apply")
async def _apply(interaction: Interaction, token: str) -> None:
    proposal = _take(interaction, token)
    await interaction.response.defer()
    await interaction.client.moderation.communities.change(
        proposal.community,
        proposal.edit,
        access.person(interaction.user),
        proposal.summary,
        undoable=proposal.undoes is None,
        undoes=proposal.undoes,
    )
    way_back = "" if proposal.undoes else " `/policy undo` reverses it."
    await interaction.edit_original_response(content=f"Applied.{way_back}", view=None)


@handles("policy-cancel")
async def _cancel(interaction: Interaction, token: str) -> None:
    _take(interaction, token)
    await interaction.response.edit_message(
        content="Cancelled. Nothing was changed.", embed=None, view=None
    )


def _take(interaction: Interaction, token: str) -> _Proposal:
    """Nothing is awaited here, so of two presses at once only one gets it."""
    community = admins_community(interaction)
    proposal = _waiting.get(token)
    if not proposal or proposal.community != community.id or proposal.expires_at <= clock.now():
        raise UserError(
            "That preview has been answered already, or has expired. "
            "Check `/policy show`, and run the command again if need be."
        )
    return _waiting.pop(token)
