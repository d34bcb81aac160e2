"""Answering people: private replies, errors, and buttons that outlive the process."""

import logging
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import discord
from discord import app_commands

from bot.errors import UserError

if TYPE_CHECKING:
    from bot.platforms.discord.client import DiscordBot

log = logging.getLogger(__name__)

T = TypeVar("T")
Interaction: TypeAlias = discord.Interaction["DiscordBot"]
Handler: TypeAlias = Callable[..., Awaitable[None]]

_HANDLERS: dict[str, Handler] = {}
_PREFIX = "hs"


def rate_limited(uses_a_minute: int) -> Callable[[T], T]:
    """For a command that any member may run."""
    return app_commands.checks.cooldown(uses_a_minute, 60)


async def defer(interaction: Interaction) -> None:
    """Discord allows three seconds, so call this before the database or the model."""
    await interaction.response.defer(ephemeral=True, thinking=True)


async def reply(interaction: Interaction, content: str | None = None, **parts: Any) -> None:
    """Only the asker sees it."""
    parts["content"] = content
    if interaction.response.is_done():
        await interaction.followup.send(ephemeral=True, **parts)
    else:
        await interaction.response.send_message(ephemeral=True, **parts)


async def report_error(interaction: Interaction, error: BaseException) -> None:
    error = getattr(error, "original", error)
    if isinstance(error, UserError):
        text = str(error)
    elif isinstance(error, app_commands.CommandOnCooldown):
        text = f"That is too many in a minute. Try again in {error.retry_after:.0f} seconds."
    elif isinstance(error, app_commands.TransformerError):
        text = "That channel, role or member is gone or hidden from the bot. Choose another."
    else:
        log.error("An interaction failed.", exc_info=error)
        text = "Something went wrong, and the bot's log has the details. Please try again."
    try:
        await reply(interaction, text[:2000])
    except discord.HTTPException as failure:
        log.warning("An interaction could not be answered: %s", failure)


def handles(name: str) -> Callable[[Handler], Handler]:
    """Register `handler(interaction, *arguments)` for the components made with this name.

    All its state is in the component's ID, so it works after a restart. It must check the
    presser's rights itself, every time.
    """

    def register(handler: Handler) -> Handler:
        _HANDLERS[name] = handler
        return handler

    return register


def component_id(name: str, *arguments: object) -> str:
    return ":".join((_PREFIX, name, *map(str, arguments)))


def button(
    label: str,
    name: str,
    *arguments: object,
    style: discord.ButtonStyle = discord.ButtonStyle.secondary,
) -> discord.ui.Button[Any]:
    return discord.ui.Button(label=label, style=style, custom_id=component_id(name, *arguments))


def view_of(*items: discord.ui.Item[Any]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for item in items:
        view.add_item(item)
    view.stop()  # Or discord.py would keep it in memory for ever.
    return view


async def dispatch_component(interaction: Interaction) -> None:
    """A menu's chosen values, or what was typed in a form, follow the arguments in its ID."""
    data: dict[str, Any] = dict(interaction.data or {})
    prefix, _, rest = data.get("custom_id", "").partition(":")
    if prefix != _PREFIX:
        return
    name, *arguments = rest.split(":")
    try:
        if name not in _HANDLERS:
            raise UserError("That button no longer works. Run its command again.")
        typed = [
            field.get("value") or ""
            for row in data.get("components", ())
            for field in row.get("components") or [row["component"]]
        ]
        await _HANDLERS[name](interaction, *arguments, *data.get("values", ()), *typed)
    except Exception as error:
        await report_error(interaction, error)
