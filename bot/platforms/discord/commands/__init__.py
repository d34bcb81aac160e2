"""Slash commands, message menus and buttons, a file for each."""

from typing import Any

from bot.platforms.discord.commands import (
    appeal,
    card_buttons,
    dashboard,
    flags,
    hatecheck,
    policy,
    privacy,
    report,
    setup,
    stats,
    words,
)

__all__ = ["COMMANDS", "card_buttons"]

COMMANDS: tuple[Any, ...] = (
    hatecheck.command,
    appeal.command,
    privacy.command,
    report.report_menu,
    report.missed_menu,
    flags.command,
    stats.command,
    dashboard.command,
    setup.command,
    policy.command,
    words.command,
)
