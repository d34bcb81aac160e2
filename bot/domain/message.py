"""A platform's post, as moderation sees it."""

import time
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple


class CommunityId(NamedTuple):
    """A Discord server, or an X account's feed."""

    platform: str
    id: str

    def __str__(self) -> str:
        return f"{self.platform}:{self.id}"

    @property
    def shard_key(self) -> int | None:
        """Modulo the shard count, the shard that it is on. None where there are no shards."""
        return int(self.id) >> 22 if self.platform == "discord" else None

    @classmethod
    def parse(cls, text: str) -> "CommunityId":
        platform, _, id = text.partition(":")
        return cls(platform, id)


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    name: str
    # False for webhooks and bots, which cannot be told, struck or timed out.
    is_member: bool = True


class Source(StrEnum):
    """Where a text was found. All but a member's own message go to review only."""

    MESSAGE = "message"
    FORWARD = "forward"
    FILE = "file"
    BOT = "bot"
    TITLE = "title"
    NICKNAME = "nickname"

    @property
    def is_in_message(self) -> bool:
        return self not in (Source.TITLE, Source.NICKNAME)


@dataclass(frozen=True, slots=True)
class Part:
    text: str
    source: Source = Source.MESSAGE


@dataclass(frozen=True, slots=True)
class Place:
    """A channel, or a thread in one."""

    channel_id: str
    channel_name: str = ""
    thread_id: str | None = None
    private_thread: bool = False

    @property
    def lineage(self) -> tuple[str, ...]:
        """Outermost first: a thread inherits its channel's settings."""
        return (self.channel_id, self.thread_id) if self.thread_id else (self.channel_id,)


@dataclass(frozen=True, slots=True)
class Answered:
    """The message that a post replies to."""

    message_id: str
    author_id: str | None = None
    excerpt: str | None = None


@dataclass(frozen=True, slots=True)
class Message:
    community: CommunityId
    place: Place
    id: str
    author: Person
    # Each is judged alone, and the worst speaks for the message. The first is its main text.
    parts: tuple[Part, ...]
    answered: Answered | None = None
    is_edit: bool = False
    # What stays the same across edits, where the ID does not. It has one open case at most.
    subject: str | None = None
    # False where the platform lets us do nothing but flag.
    actionable: bool = True
    retention: timedelta = timedelta(days=30)
    # Its place in a history that can be read again. It is judged once, however often it comes.
    position: int | None = None
    # Set only if it was read from that history.
    sent_at: datetime | None = None
    received_at: float = field(default_factory=time.monotonic, compare=False, repr=False)

    @property
    def is_counted(self) -> bool:
        return not self.is_edit and self.parts[0].source.is_in_message
