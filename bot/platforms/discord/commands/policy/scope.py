"""Whom and where the bot leaves alone, and settings that name something since deleted."""

from typing import Any

import discord
from discord import app_commands

from bot.domain.settings import Settings
from bot.errors import UserError
from bot.platforms.discord import access
from bot.platforms.discord.commands.policy.proposals import admins_community, propose
from bot.platforms.discord.commands.policy.rules import Channel
from bot.platforms.discord.interactions import Interaction


@app_commands.command(description="Stop judging a role or a channel, or start again")
@app_commands.describe(
    role="Its holders are never judged",
    channel="Nothing in it or its threads is judged",
    remove="End the exemption",
)
async def exempt(
    interaction: Interaction,
    role: discord.Role | None = None,
    channel: Channel | None = None,
    remove: bool = False,
) -> None:
    chosen = {"exempt_roles": role, "exempt_channels": channel}
    given = {name: each for name, each in chosen.items() if each}
    combine = frozenset.difference if remove else frozenset.union

    def edit(old: Settings) -> Settings:
        if not given:
            raise UserError("Give a role, a channel or both.")
        if role and role.is_default():
            raise UserError("That would exempt everyone. To stop the bot, use `/setup paused:`.")
        return old.changed(
            **{name: combine(getattr(old, name), {str(each.id)}) for name, each in given.items()}
        )

    names = " and ".join(each.mention for each in given.values())
    await propose(interaction, f"{'No longer exempt' if remove else 'Exempt'}: {names}", edit)


@app_commands.command(description="Remove deleted channels and roles from the settings")
async def tidy(interaction: Interaction) -> None:
    gone = deleted(admins_community(interaction).settings, access.require_admin(interaction).guild)
    if not gone:
        raise UserError("The settings name no deleted channel or role.")

    def edit(old: Settings) -> Settings:
        roles = ("raid_ping_role", "moderator_role")
        return old.changed(
            overrides={id: each for id, each in old.overrides.items() if id not in gone},
            exempt_channels=old.exempt_channels - gone,
            exempt_roles=old.exempt_roles - gone,
            **{name: None for name in roles if getattr(old, name) in gone},
        )

    await propose(interaction, f"Deleted channels and roles removed: {len(gone)}", edit)


def deleted(settings: Settings, guild: discord.Guild) -> set[str]:
    channels = {*settings.overrides, *settings.exempt_channels}
    roles = {*settings.exempt_roles, settings.raid_ping_role, settings.moderator_role}
    return {id for id in channels if not guild.get_channel(int(id))} | {
        id for id in roles if id and not guild.get_role(int(id))
    }


COMMANDS: tuple[Any, ...] = (exempt, tidy)
