"""A message: what a test reads from it, and how it looks on the wire."""

import mimetypes
from dataclasses import dataclass, field
from urllib.parse import quote

from .components import BUTTON, SELECTS, TEXT_DISPLAY, embed_texts, walk
from .ids import made_at, now, snowflake
from .mentions import pinged_by
from .people import Member, User, Webhook

EPHEMERAL = 1 << 6
LOADING = 1 << 7
COMPONENTS_V2 = 1 << 15


class MessageType:
    DEFAULT = 0
    RENAMED = 4
    PINNED = 6
    THREAD_CREATED = 18
    REPLY = 19
    COMMAND = 20
    MENU_COMMAND = 23
    AUTOMOD_ALERT = 24


@dataclass
class File:
    name: str
    data: bytes = field(default=b"", repr=False)
    description: str | None = None
    id: int = field(default_factory=snowflake, repr=False)

    @property
    def text(self):
        return self.data.decode()

    def upload(self, fake):
        """Make the file downloadable, and return its attachment payload."""
        fake.files[self.id] = self
        url = f"{fake.origin}/attachments/{self.id}/{quote(self.name, safe='')}"
        kind = mimetypes.guess_type(self.name)[0]
        if kind and kind.startswith("text/"):
            kind += "; charset=utf-8"
        return {
            "id": str(self.id),
            "filename": self.name,
            "description": self.description,
            "content_type": kind,
            "size": len(self.data),
            "url": url,
            "proxy_url": url,
        }


class Message:
    def __init__(
        self,
        channel,
        author,
        content="",
        *,
        embeds=(),
        components=(),
        files=(),
        flags=0,
        reply_to=None,
        type=MessageType.DEFAULT,
        allowed_mentions=None,
        id=None,
        **wire_fields,
    ):
        self.id = id or snowflake()
        self.channel, self.author, self.content = channel, author, content
        self.embeds, self.components, self.files = list(embeds), list(components), list(files)
        self.flags, self.reply_to = flags, reply_to
        self.type = MessageType.REPLY if reply_to else type
        self.wire_fields = wire_fields
        self.deleted = self.pinned = False
        self.edited_at = None
        self.edits = 0
        self.interaction = None  # the one that this message answers
        self.pings = pinged_by(self, allowed_mentions)

    def __repr__(self):
        state = " ephemeral" * self.ephemeral + " deleted" * self.deleted
        return f"<Message by {self.author.name} in {self.channel.name}{state}: {self.text!r}>"

    @property
    def ephemeral(self):
        return bool(self.flags & EPHEMERAL)

    @property
    def body(self):
        """The text in which a mention can ping: the content and any text displays."""
        displays = [c["content"] for c in walk(self.components) if c["type"] == TEXT_DISPLAY]
        return "\n".join(filter(None, [self.content, *displays]))

    @property
    def text(self):
        embedded = [text for embed in self.embeds for _, text, _ in embed_texts(embed)]
        return "\n".join(filter(None, [self.body, *embedded]))

    @property
    def fields(self):
        return {f["name"]: f["value"] for embed in self.embeds for f in embed.get("fields", ())}

    @property
    def buttons(self):
        """The labels of the buttons that can be pressed."""
        return [button.get("label") for button in self.controls({BUTTON})]

    @property
    def selects(self):
        return self.controls(SELECTS)

    def controls(self, types):
        return [c for c in walk(self.components) if c["type"] in types and not c.get("disabled")]

    @property
    def link(self):
        place = self.channel.guild.id if self.channel.guild else "@me"
        return f"https://discord.com/channels/{place}/{self.channel.id}/{self.id}"

    def publish(self):
        channel = self.channel
        if not self.ephemeral:
            if channel.archived:
                channel.archive(False, locked=channel.locked)
            channel.history[self.id] = self
            channel.last_message_id = max(channel.last_message_id, self.id)
            if self.author.user is channel.fake.bot:
                channel.bot_posts.append(self)
        self._announce("MESSAGE_CREATE")
        return self

    def reply(self, author, content="", **parts):
        return self.channel.post(author, content, reply_to=self, **parts)

    def edit(self, content=None, **parts):
        if content is not None:
            self.content = content
        for name, value in parts.items():
            setattr(self, name, value)
        self.edited_at = now().isoformat()
        self.edits += 1
        self._announce("MESSAGE_UPDATE")

    def add_link_preview(self, title, description="", url="https://example.com/page"):
        """Discord adds these by itself, and does not mark the message as edited."""
        self.embeds.append(
            {"type": "article", "url": url, "title": title, "description": description}
        )
        self._announce("MESSAGE_UPDATE")

    def pin(self, by=None):
        self.pinned = True
        self._announce("MESSAGE_UPDATE")
        self.channel.post(
            by or self.author, type=MessageType.PINNED, message_reference=self.reference()
        )

    def delete(self, *, announce=True):
        self.deleted = True
        for file in self.files:
            self.channel.fake.files.pop(file.id, None)
        if announce and not self.ephemeral:
            gone = {"id": str(self.id), "channel_id": str(self.channel.id)}
            self.channel.dispatch("MESSAGE_DELETE", gone)

    def _announce(self, event):
        if self.ephemeral:
            return
        data = self.payload()
        guild = self.channel.guild
        # Only the gateway adds the member: REST replies, history among them, have no roles or nick.
        if guild and (member := guild.members.get(self.author.id)):
            data["member"] = member.partial_payload()
        self.channel.dispatch(event, data)

    def reference(self):
        place = {"guild_id": str(self.channel.guild.id)} if self.channel.guild else {}
        return {"message_id": str(self.id), "channel_id": str(self.channel.id), **place}

    def snapshot(self):
        """The part of a message that a forward carries."""
        return {
            "type": self.type,
            "content": self.content,
            "embeds": [{"type": "rich", **embed} for embed in self.embeds],
            "components": self.components,
            "attachments": [file.upload(self.channel.fake) for file in self.files],
            "sticker_items": self.wire_fields.get("sticker_items", []),
            "flags": self.flags,
            "timestamp": made_at(self.id).isoformat(),
            "edited_timestamp": self.edited_at,
            "mentions": [p.user.payload() for p in self.pings if isinstance(p, Member | User)],
            "mention_roles": [],
        }

    def payload(self, nested=False):
        data = {
            **self.snapshot(),
            "id": str(self.id),
            "channel_id": str(self.channel.id),
            "author": self.author.user.payload(),
            "pinned": self.pinned,
            **self.wire_fields,
        }
        if isinstance(self.author, Webhook):
            data["webhook_id"] = str(self.author.id)
        if answered := self.reply_to:
            data["message_reference"] = answered.reference()
            if not nested:
                data["referenced_message"] = None if answered.deleted else answered.payload(True)
        return data
