"""A post, and the JSON that X makes of it."""

from dataclasses import dataclass, field
from datetime import datetime
from xml.sax.saxutils import escape

FIELDS = {
    *("author_id", "conversation_id", "created_at", "edit_history_tweet_ids", "id"),
    *("in_reply_to_user_id", "lang", "note_tweet", "referenced_tweets", "text"),
}


@dataclass(eq=False)
class Post:
    id: str
    text: str
    author: str
    created_at: datetime
    parent: "Post | None" = None
    is_repost: bool = False
    mentions: frozenset = frozenset()
    # Shared between its versions.
    history: list = field(default_factory=list)

    @property
    def root(self):
        return self.parent.root if self.parent else self

    def as_json(self, fields):
        whole = {
            "id": self.id,
            "text": escape(self.text[:280]),
            "edit_history_tweet_ids": list(self.history),
            "author_id": self.author,
            "conversation_id": self.root.history[0],
        }
        if len(self.text) > 280:
            whole["note_tweet"] = {"text": escape(self.text)}
        if self.parent:
            whole["in_reply_to_user_id"] = self.parent.author
            whole["referenced_tweets"] = [{"type": "replied_to", "id": self.parent.id}]
        if self.is_repost:
            whole["referenced_tweets"] = [{"type": "retweeted", "id": "20"}]
        sent = {"id", "text", "edit_history_tweet_ids", *fields}
        return {name: value for name, value in whole.items() if name in sent}
