"""The made-up card that `/setup` posts, to show what one looks like."""

import discord

from bot.platforms.discord.text import spoiler


def sample_card(me: discord.Member, channel: discord.TextChannel) -> discord.Embed:
    text = spoiler("The flagged text goes here, hidden until you click.", 100)
    embed = discord.Embed(title="Sample card", description=f"Why it was flagged\n{text}")
    embed.add_field(name="Author", value=me.mention)
    embed.add_field(name="Where", value=channel.mention)
    embed.add_field(name="Scores", value="hate and offensive,\nfrom 0 to 1")
    return embed.add_field(
        name="Action",
        value="What the bot did or, in watch mode, would do. A real card has buttons: Hate, "
        "Not hate, Let it pass, Delete and Timeout.",
        inline=False,
    )
