"""Find all the text in what Discord sends, and say whose it is."""

import asyncio
import io
import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import timedelta
from pathlib import PurePath
from typing import Any

import aiohttp
import discord

from bot.domain.message import Answered, Message, Part, Person, Place, Source
from bot.errors import UserError
from bot.platforms.discord.access import community_id, person
from bot.tables import read_table

log = logging.getLogger(__name__)

# For all of a message's text files together.
MAX_FILE_BYTES = 16_000
_DOWNLOAD_SECONDS = 5
_EXCERPT_CHARS = 200
# A bot fills in its "thinking" post within this time, in an update that is not marked as an edit.
_SETTLING = timedelta(minutes=15)
# Far longer than Discord holds back an event, or a host's clock drifts.
_STALE_EDIT = timedelta(days=1)
_MESSAGE_LINK = re.compile(r"discord(app)?\.com/channels/\d+/\d+/\d+")
_WORD_JOINERS = re.compile(r"[_.-]+")
_WRITTEN_TYPES = (
    discord.MessageType.default,
    discord.MessageType.reply,
    discord.MessageType.chat_input_command,
    discord.MessageType.context_menu_command,
)

Post = discord.Message | discord.MessageSnapshot


def place_of(channel: object) -> Place | None:
    if isinstance(channel, discord.Thread):
        name = channel.parent.name if channel.parent else ""
        return Place(str(channel.parent_id), name, str(channel.id), channel.is_private())
    if isinstance(channel, discord.abc.GuildChannel):
        return Place(str(channel.id), channel.name)
    return None


def is_written(post: discord.Message) -> bool:
    """False for Discord's own notices, AutoMod's alerts among them, and for our own posts."""
    return post.type in _WRITTEN_TYPES and post.author.id != post._state.self_id


def may_have_new_text(update: discord.RawMessageUpdateEvent) -> bool:
    """Pinning a message, or starting a thread on it, must not put old words on trial."""
    post, now = update.message, discord.utils.utcnow()
    if post.edited_at:
        return now - post.edited_at < _STALE_EDIT
    if "edited_timestamp" not in update.data:  # Only a null one says that it was never edited.
        return True
    return not post.pinned and now - post.created_at < _SETTLING


def roles_of(author: discord.User | discord.Member) -> frozenset[str]:
    """`Member.roles` leaves out any that is not cached, and with it the member's exemption."""
    return frozenset(map(str, getattr(author, "_roles", ())))


async def read_message(
    post: discord.Message,
    place: Place,
    retention: timedelta,
    *,
    with_files: bool = True,
    **fields: Any,
) -> Message:
    assert post.guild
    author, source = _author_and_source(post)
    parts = [
        Part(text, Source.FORWARD if _is_relayed_quote(text, author, source) else source)
        for text in _texts(post, by_person=not post.author.bot)
    ]
    for forward in post.message_snapshots:
        parts += [Part(text, Source.FORWARD) for text in _texts(forward, by_person=False)]
    if with_files:
        files = post.attachments + [file for f in post.message_snapshots for file in f.attachments]
        parts += [Part(text, Source.FILE) for text in await _file_texts(files)]
    return Message(
        community=community_id(post.guild.id),
        place=place,
        id=str(post.id),
        author=author,
        parts=tuple(part for part in parts if part.text.strip()) or (Part("", source),),
        answered=_answered(post),
        retention=retention,
        **fields,
    )


def read_name(post: discord.Message, message: Message) -> Message | None:
    """The name shown beside a post, if its author chose one."""
    author = post.author
    name = getattr(author, "nick", None) or (author.name if post.webhook_id else author.global_name)
    if not name or str(author.id) != message.author.id:
        return None
    parts = (Part(name, Source.NICKNAME),)
    subject = f"{author.id}:{name}"
    return replace(message, parts=parts, answered=None, subject=subject, position=None)


def read_title(thread: discord.Thread, place: Place, retention: timedelta) -> Message:
    """Discord does not say who renamed a thread, so its title is never held against anyone."""
    owner = thread.owner.name if thread.owner else ""
    return Message(
        community=community_id(thread.guild.id),
        place=place,
        id=str(thread.id),
        author=Person(str(thread.owner_id), owner),
        parts=(Part(thread.name, Source.TITLE),),
        actionable=False,
        retention=retention,
    )


def _author_and_source(post: discord.Message) -> tuple[Person, Source]:
    asked = post.interaction_metadata
    if asked and asked.is_user_integration() and not asked.is_guild_integration():
        # Through an app on a member's own account: theirs, though perhaps not in their words.
        return person(asked.user), Source.BOT
    is_relay = post.webhook_id is not None and post.webhook_id != post.application_id and not asked
    if is_relay:
        relay = Person(str(post.author.id), post.author.name, is_member=False)
        return relay, Source.FORWARD if post.flags.is_crossposted else Source.MESSAGE
    return person(post.author), Source.BOT if post.author.bot else Source.MESSAGE


def _is_relayed_quote(text: str, author: Person, source: Source) -> bool:
    """A webhook cannot reply, so a proxy bot copies the message answered and links to it."""
    return source is Source.MESSAGE and not author.is_member and bool(_MESSAGE_LINK.search(text))


def _texts(post: Post, *, by_person: bool) -> Iterator[str]:
    yield post.content
    for embed in post.embeds:
        if not _is_link_preview(embed, post.content, by_person):
            fields = (text for field in embed.fields for text in (field.name, field.value))
            yield _join(
                [embed.author.name, embed.title, embed.description, *fields, embed.footer.text]
            )
    if poll := getattr(post, "poll", None):
        yield _join([poll.question, *(answer.text for answer in poll.answers)])
    # discord.py leaves the attribute unset when Discord leaves out this optional field.
    yield _join(_component_texts(getattr(post, "components", ())))
    for file in post.attachments:
        yield _WORD_JOINERS.sub(" ", file.title or PurePath(file.filename).stem)
        yield file.description or ""
    yield from (sticker.name for sticker in post.stickers)


def _is_link_preview(embed: discord.Embed, content: str, by_person: bool) -> bool:
    """Some sites' previews have the same type as the embeds that bots and webhooks write."""
    if embed.type not in ("rich", None):
        return True
    if by_person:
        return bool(embed.url) or "://" in content
    return bool(embed.url) and "://" in content


def _component_texts(components: Iterable[Any]) -> Iterator[str | None]:
    for component in components:
        for name in ("content", "label", "placeholder", "description"):
            yield getattr(component, name, None)
        for name in ("children", "options", "items"):
            yield from _component_texts(getattr(component, name, ()))
        if accessory := getattr(component, "accessory", None):
            yield from _component_texts([accessory])


def _join(texts: Iterable[str | None]) -> str:
    return "\n".join(filter(None, texts))


def _answered(post: discord.Message) -> Answered | None:
    reference = post.reference
    if post.type is not discord.MessageType.reply or not reference or not reference.message_id:
        return None
    if not isinstance(original := reference.resolved, discord.Message):
        return Answered(str(reference.message_id))
    return Answered(str(original.id), str(original.author.id), original.content[:_EXCERPT_CHARS])


async def _file_texts(files: Iterable[discord.Attachment]) -> list[str]:
    room = MAX_FILE_BYTES
    wanted = []
    for file in files:
        if (file.content_type or "").startswith("text/") and file.size <= room:
            room -= file.size
            wanted.append(file)
    return list(await asyncio.gather(*map(_file_text, wanted))) if wanted else []


async def _file_text(file: discord.Attachment) -> str:
    try:
        data = await asyncio.wait_for(file.read(), _DOWNLOAD_SECONDS)
        rows = read_table(io.BytesIO(data[:MAX_FILE_BYTES]), ["text"], name="attachment.txt")
        return await asyncio.to_thread(_join, (row.cells["text"] for row in rows))
    except (discord.HTTPException, aiohttp.ClientError, TimeoutError, UserError) as error:
        log.warning("Attachment %s was not read (%s).", file.id, type(error).__name__)
        return ""
