"""Channels of every kind, and what people do in them."""

from datetime import timedelta

from . import permissions
from .ids import now, snowflake
from .messages import Message, MessageType
from .people import Role, User

KINDS = {
    "text": 0,
    "dm": 1,
    "voice": 2,
    "category": 4,
    "news": 5,
    "thread": 11,
    "private_thread": 12,
    "forum": 15,
}


class Channel:
    def __init__(self, fake, guild, name, kind, *, parent=None, owner=None):
        self.fake, self.guild, self.name, self.kind = fake, guild, name, kind
        self.parent = parent
        self.owner = owner  # who started a thread, or the other party to a DM
        self.id = snowflake()
        self.type = KINDS[kind]
        self.mention = f"<#{self.id}>"
        self.is_private_thread = kind == "private_thread"
        self.is_thread = kind == "thread" or self.is_private_thread
        self.send_permission = "send_messages_in_threads" if self.is_thread else "send_messages"
        self.overwrites = {}
        self.members = {owner} if self.is_thread else set()
        self.archived = self.locked = False
        self.archive_changed_at = now()
        self.history = {}  # by ID, deleted messages too
        self.bot_posts = []
        self.last_message_id = 0
        fake.channels[self.id] = self
        if guild:
            guild.channels[self.id] = self

    def __repr__(self):
        return f"<Channel {self.name}>"

    @property
    def messages(self):
        return [message for _, message in sorted(self.history.items()) if not message.deleted]

    def permissions_of(self, who):
        if not self.guild:
            return permissions.IN_DMS
        member = self.guild.members.get(who.id)
        return permissions.in_channel(member, self) if member else 0

    def can(self, who, permission):
        return bool(self.permissions_of(who) & permissions.BITS[permission])

    def bot_can(self, permission):
        return self.can(self.fake.bot, permission)

    def overwrite(self, target, **changes):
        """Replace a role's or a member's overwrite. With no changes, remove it."""
        self.overwrites[target] = permissions.split(changes)
        if not changes:
            del self.overwrites[target]
        self.announce("UPDATE")

    def delete(self):
        self.announce("DELETE")
        threads = [c for c in self.guild.channels.values() if c.is_thread and c.parent is self]
        for channel in (self, *threads):
            del self.guild.channels[channel.id], self.fake.channels[channel.id]
        if self.guild.system_channel is self:
            self.guild.system_channel = None

    def post(self, author, content="", *, stickers=(), poll=None, age=timedelta(), **parts):
        if stickers:
            parts["sticker_items"] = [
                {"id": str(snowflake()), "name": name, "format_type": 1} for name in stickers
            ]
        if poll:
            parts["poll"] = _poll(*poll)
        parts.setdefault("id", snowflake(age))
        return Message(self, author, content, **parts).publish()

    def forward(self, author, message):
        return self.post(
            author,
            message_reference={**message.reference(), "type": 1},
            message_snapshots=[{"message": message.snapshot()}],
        )

    def post_through_app(self, member, content="", **parts):
        """The answer of an app that `member` has installed on their own account."""
        app = User(self.fake, "user-app", bot=True)
        metadata = {
            "id": str(snowflake()),
            "type": 2,
            "user": member.user.payload(),
            "authorizing_integration_owners": {"1": str(member.id)},
        }
        return self.post(
            app,
            content,
            type=MessageType.COMMAND,
            webhook_id=str(app.id),
            application_id=str(app.id),
            interaction_metadata=metadata,
            **parts,
        )

    def automod_alert(self, member, blocked_text):
        """Discord posts these in the name of the member who was blocked."""
        embed = {"type": "auto_moderation_message", "description": blocked_text}
        return self.post(member, type=MessageType.AUTOMOD_ALERT, embeds=[embed])

    def start_thread(self, author, name, content="First post", *, private=False):
        """In a forum this makes a post, whose first message holds `content`."""
        kind = "private_thread" if private else "thread"
        thread = Channel(self.fake, self.guild, name, kind, parent=self, owner=author)
        thread.announce("CREATE", newly_created=True)
        if self.kind == "forum":
            self.last_message_id = thread.id
            thread.post(author, content, id=thread.id)
        elif not private:
            self.post(author, name, type=MessageType.THREAD_CREATED)
        return thread

    def invite(self, member):
        self.members.add(member)
        if member is self.guild.me:
            self.announce("CREATE")

    def rename(self, name, by=None):
        self.name = name
        self.announce("UPDATE")
        if self.is_thread:
            self.post(by or self.owner, name, type=MessageType.RENAMED)

    def archive(self, archived=True, *, locked=False):
        self.archived, self.locked, self.archive_changed_at = archived, locked, now()
        self.announce("UPDATE")

    def announce(self, change, **extra):
        if self.is_thread:
            self.dispatch(f"THREAD_{change}", {**self.payload(), **extra})
        else:
            self.guild.dispatch(f"CHANNEL_{change}", self.payload())

    def dispatch(self, event, data):
        """Tell the bot of something in this channel, if it can see the channel."""
        if not self.guild:
            self.fake.gateway.dispatch(event, data, None)
        elif self.bot_can("view_channel"):
            self.guild.dispatch(event, data)

    def payload(self):
        data = {
            "id": str(self.id),
            "type": self.type,
            "last_message_id": str(self.last_message_id) if self.last_message_id else None,
        }
        if not self.guild:
            return {**data, "recipients": [self.owner.payload()]}
        data |= {
            "guild_id": str(self.guild.id),
            "name": self.name,
            "parent_id": self.parent and str(self.parent.id),
        }
        if self.is_thread:
            return data | {
                "owner_id": str(self.owner.id),
                "message_count": len(self.history),
                "member_count": len(self.members),
                "thread_metadata": {
                    "archived": self.archived,
                    "locked": self.locked,
                    "auto_archive_duration": 1440,
                    "archive_timestamp": self.archive_changed_at.isoformat(),
                },
            }
        if self.kind == "voice":
            data |= {"bitrate": 64000, "user_limit": 0}
        overwrites = [
            {
                "id": str(target.id),
                "type": 0 if isinstance(target, Role) else 1,
                "allow": str(allow),
                "deny": str(deny),
            }
            for target, (allow, deny) in self.overwrites.items()
        ]
        return data | {"position": 0, "permission_overwrites": overwrites}


def _poll(question, *answers):
    return {
        "question": {"text": question},
        "answers": [
            {"answer_id": number, "poll_media": {"text": answer}}
            for number, answer in enumerate(answers, 1)
        ],
        "expiry": (now() + timedelta(days=1)).isoformat(),
    }
