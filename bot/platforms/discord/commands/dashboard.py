"""`/dashboard`: a moderator's private sign-in link."""

from discord import app_commands

from bot.platforms.discord import access
from bot.platforms.discord.interactions import Interaction, defer, reply
from bot.web.sign_in import LINK_MINUTES, moderator_link


@app_commands.command(name="dashboard", description="Get a private link to the web dashboard")
@app_commands.guild_only()
async def command(interaction: Interaction) -> None:
    moderator = access.person(access.require_moderator(interaction))
    community = access.require_community(interaction)
    bot = interaction.client
    await defer(interaction)
    link = await moderator_link(bot.moderation.db, bot.config, community.id, moderator)
    # Angle brackets stop Discord from fetching a preview.
    await reply(
        interaction,
        f"Open <{link}> to sign in. It works once, within {LINK_MINUTES} minutes. "
        "Keep it to yourself: whoever opens it acts as you.",
    )
