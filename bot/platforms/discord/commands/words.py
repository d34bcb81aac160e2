"""`/words`: a server's own terms, and the words that it allows."""

import asyncio
from collections.abc import Callable
from typing import Literal

import aiohttp
import discord
from discord import app_commands

from bot.domain.settings import Settings
from bot.errors import UserError
from bot.moderation import word_lists
from bot.moderation.word_lists import ACTION_NAMES, ACTIONS, MAX_FILE_BYTES, Entries
from bot.platforms.discord import access
from bot.platforms.discord.interactions import Interaction, defer, handles, reply
from bot.platforms.discord.pages import reply_with_page
from bot.platforms.discord.text import inert, lines_within, spoiler, text_file
from classifier.lexicon import is_everyday_word
from classifier.verdict import Action

_DOWNLOAD_SECONDS = 20
_NO_TERMS = "This server has no terms of its own. An admin can add one with `/words add`."
_EVERYDAY = "so innocent messages will match. `/policy undo` takes this back."

# Moderators may list, and their role can lack every permission, so Discord cannot hide this.
command = app_commands.Group(
    name="words", description="This server's own terms and allowed words", guild_only=True
)


@command.command(description="List a word, phrase or emoji, with all its disguises")
@app_commands.describe(term="Plain text, with no wildcards", action="What to do. Default: review")
async def add(
    interaction: Interaction, term: str, action: Literal["review", "warn", "delete"] = "review"
) -> None:
    await _begin_change(interaction)
    entries = {word_lists.checked_term(term): Action(action)}
    summary = f"Listed {_entry(*next(iter(entries.items())))}"
    await _change(interaction, summary, lambda old: word_lists.with_entries(old, entries))
    caution = f"\n**That is an everyday word**, {_EVERYDAY}" if await _everyday(entries) else ""
    await reply(interaction, f"{summary}. It is live, with its plural and disguises.{caution}")


@command.command(description="Stop a word or phrase from counting as profanity or as a listed term")
@app_commands.describe(term="Plain text, with no wildcards")
async def allow(interaction: Interaction, term: str) -> None:
    await _begin_change(interaction)
    term = word_lists.checked_term(term)
    summary = f"Allowed {_hidden(term)}"
    await _change(interaction, summary, lambda s: word_lists.with_entries(s, {term: Action.NONE}))
    await reply(interaction, f"{summary}. A message that holds it is still scored for hate.")


@command.command(description="Remove a term or an allowed word")
@app_commands.describe(term="As `/words list` shows it")
async def remove(interaction: Interaction, term: app_commands.Range[str, 1, 100]) -> None:
    await _begin_change(interaction)
    summary = f"Removed {_hidden(term)}"
    await _change(interaction, summary, lambda old: word_lists.without_term(old, term))
    await reply(interaction, f"{summary}.")


@command.command(name="list", description="Show the terms and allowed words")
async def show(interaction: Interaction) -> None:
    await _show(interaction, "0")


@handles("words")
async def _show(interaction: Interaction, start: str) -> None:
    lines = [_entry(term, action) for term, action in _moderators_entries(interaction).items()]
    await reply_with_page(interaction, "This server's terms", lines, int(start), "words")


@command.command(name="import", description="Add the terms in a file: all of them, or none")
@app_commands.describe(
    file=f"A term on each line, or CSV with term and action. Up to {MAX_FILE_BYTES // 1000} kB",
    action="For the rows that name none. Default: review",
)
async def import_file(
    interaction: Interaction,
    file: discord.Attachment,
    action: Literal["review", "warn", "delete", "allow"] = "review",
) -> None:
    await _begin_change(interaction)
    try:
        data = await _download(file)
        entries = await asyncio.to_thread(
            word_lists.read_list, data, file.filename, ACTIONS[action]
        )
    except UserError as error:
        raise UserError(f"Nothing was imported. {inert(str(error))}") from error
    summary = f"Terms imported: {len(entries):,}"
    await _change(interaction, summary, lambda old: word_lists.with_entries(old, entries))
    lines = [f"{summary}. They are live."]
    if everyday := await _everyday(entries):
        lines.append(f"**These are everyday words**, {_EVERYDAY}")
        lines.append(lines_within([_entry(term, entries[term]) for term in everyday]))
    await reply(interaction, "\n".join(lines))


@command.command(description="Download the terms and allowed words, in a file that imports again")
async def export(interaction: Interaction) -> None:
    entries = _moderators_entries(interaction)
    await defer(interaction)
    file = text_file(word_lists.write_list(entries), "SPOILER_words.csv")
    await reply(interaction, f"Terms exported: {len(entries):,}.", file=file)


def _moderators_entries(interaction: Interaction) -> Entries:
    access.require_moderator(interaction)
    if entries := word_lists.entries_of(access.require_community(interaction).settings):
        return entries
    raise UserError(_NO_TERMS)


async def _begin_change(interaction: Interaction) -> None:
    access.require_admin(interaction)
    access.require_community(interaction)
    await defer(interaction)


async def _change(
    interaction: Interaction, summary: str, edit: Callable[[Settings], Settings]
) -> None:
    community = access.require_community(interaction)
    await interaction.client.moderation.communities.change(
        community.id, edit, access.person(interaction.user), summary
    )


async def _download(file: discord.Attachment) -> bytes:
    if file.size > MAX_FILE_BYTES:
        raise UserError(f"The file is over {MAX_FILE_BYTES // 1000} kB. Keep only the terms in it.")
    try:
        return await asyncio.wait_for(file.read(), _DOWNLOAD_SECONDS)
    except (discord.HTTPException, aiohttp.ClientError, TimeoutError) as error:
        raise UserError("Discord did not hand over the file. Attach it again.") from error


async def _everyday(entries: Entries) -> list[str]:
    listed = [term for term, action in entries.items() if action is not Action.NONE]
    return await asyncio.to_thread(lambda: list(filter(is_everyday_word, listed)))


def _entry(term: str, action: Action) -> str:
    return f"{_hidden(term)} ({ACTION_NAMES[action]})"


def _hidden(term: str) -> str:
    return spoiler(term, len(term))
