"""A list of any length, shown a page at a time."""

import discord

from bot.platforms.discord.interactions import Interaction, button, reply, view_of
from bot.platforms.discord.text import DESCRIPTION_LIMIT, length

_LINES_A_PAGE = 40


async def reply_with_page(
    interaction: Interaction, title: str, lines: list[str], start: int, handler: str
) -> None:
    """The lines from `start` on. The More button hands the next start to `handler`."""
    page = lines[start : start + _LINES_A_PAGE]
    while length("\n".join(page)) > DESCRIPTION_LIMIT:
        page.pop()
    embed = discord.Embed(title=title, description="\n".join(page) or "There is no more.")
    end = start + len(page)
    if end >= len(lines):
        await reply(interaction, embed=embed)
        return
    embed.set_footer(text=f"{start + 1:,} to {end:,} of {len(lines):,}")
    await reply(interaction, embed=embed, view=view_of(button("More", handler, end)))
