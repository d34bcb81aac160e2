"""A post as X sends it. X is renaming "tweet" to "post" in its fields, so both are read."""

import logging
from functools import lru_cache
from typing import Annotated
from xml.sax.saxutils import unescape

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

log = logging.getLogger(__name__)

# No expansions: X bills each expanded user and post as a read of its own.
FIELDS = ["author_id", "conversation_id", "in_reply_to_user_id", "note_tweet", "referenced_tweets"]

# IDs go into URLs and links.
Id = Annotated[str, Field(pattern=r"^[0-9]{1,20}$")]


def _either(name: str) -> AliasChoices:
    return AliasChoices(name.format("tweet"), name.format("post"))


class _Note(BaseModel):
    text: str


class _Reference(BaseModel):
    type: str
    id: Id


class _Identified(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow", coerce_numbers_to_str=True)

    id: Id


class Post(_Identified):
    """X promises only `id` and `text`. A post with no more is paid for, so it is still judged."""

    text: str
    author_id: Id | None = None
    conversation_id: Id | None = None
    in_reply_to_user_id: Id | None = None
    note: _Note | None = Field(None, validation_alias=_either("note_{}"))
    history: list[Id] | None = Field(None, validation_alias=_either("edit_history_{}_ids"))
    references: list[_Reference] | None = Field(None, validation_alias=_either("referenced_{}s"))

    @property
    def full_text(self) -> str:
        """`text` stops at 280 characters, and X escapes &, < and >."""
        return unescape(self.note.text if self.note else self.text)

    @property
    def chain(self) -> list[str]:
        """The IDs of its versions, from the first to this one."""
        return [*(id for id in self.history or () if int(id) < int(self.id)), self.id]

    @property
    def is_repost(self) -> bool:
        return any(each.type in ("retweeted", "reposted") for each in self.references or ())

    @property
    def parent_id(self) -> str | None:
        return next((each.id for each in self.references or () if each.type == "replied_to"), None)

    def replies_to(self, account_id: str | None) -> bool:
        # Strikes and mutes need an author.
        if account_id is None or self.author_id is None:
            return False
        # X also names a user for a post that only begins with their handle.
        return self.in_reply_to_user_id == account_id and self.conversation_id not in self.chain


def id_of(data: object) -> str | None:
    try:
        return _Identified.model_validate(data).id
    except ValidationError:
        return None


def read_post(data: object) -> Post | None:
    """None, with the cause logged but never the text, if it is no usable post."""
    try:
        post = Post.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"])) or "data"
        log.warning("X sent a post that cannot be read (%s: %s).", field, problem["msg"])
        return None
    for name in post.model_extra or ():
        log_once(f"X sent a field that hatescreen does not know, {name[:50]!r}; it is ignored.")
    return post


@lru_cache(maxsize=256)
def log_once(message: str) -> None:
    log.info("%s", message)
