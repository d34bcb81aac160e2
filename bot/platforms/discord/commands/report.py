"""The message menu: members report a message, and moderators mark one as missed hate."""

import discord
from discord import app_commands

from bot.domain.message import Message
from bot.errors import UserError
from bot.platforms.discord import access, reading
from bot.platforms.discord.commands.card_buttons import show_privately
from bot.platforms.discord.interactions import Interaction, defer, rate_limited, reply


@app_commands.context_menu(name="Report to moderators")
@app_commands.guild_only()
@rate_limited(3)
async def report_menu(interaction: Interaction, post: discord.Message) -> None:
    message = await _read(interaction, post)
    reviews = interaction.client.moderation.reviews
    await reviews.report(message, access.person(interaction.user))
    await reply(interaction, "Thank you. The moderators have it; its author is not told by whom.")


@app_commands.context_menu(name="Mark as missed hate")
@app_commands.guild_only()
async def missed_menu(interaction: Interaction, post: discord.Message) -> None:
    moderator = access.require_moderator(interaction)
    message = await _read(interaction, post)
    case = await interaction.client.moderation.reviews.mark_missed(
        message, access.person(moderator)
    )
    await show_privately(interaction, case, show_text=True, content="Marked as hate.")


async def _read(interaction: Interaction, post: discord.Message) -> Message:
    if access.require_community(interaction).settings.paused:
        raise UserError("The bot is paused here. Please tell a moderator directly.")
    place = reading.place_of(interaction.channel)
    if place is None or not reading.is_written(post):
        raise UserError("That is a notice from Discord or from this bot, not someone's message.")
    await defer(interaction)
    return await reading.read_message(post, place, interaction.client.retention)
