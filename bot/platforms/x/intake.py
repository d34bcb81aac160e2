"""Hand each post to moderation once, however often and by whichever feed it comes."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from bot.domain.message import Answered, CommunityId, Message, Part, Person, Place
from bot.moderation.core import Moderation
from bot.moderation.judge import Judgement
from bot.platforms.x.posts import Post
from bot.store import x as store
from bot.store.x import Meter

# It stays the same when user keys are added later, so that no case is left behind.
FEED = CommunityId("x", "feed")
# X's terms allow 24 hours, and expiry runs on a timer.
RETENTION = timedelta(hours=23, minutes=30)

_OPT_OUT = re.compile(r"\b(stop|unsubscribe|opt.?out)\b", re.IGNORECASE)
_OPT_OUT_WORDS = 8


def asks_to_stop(text: str) -> bool:
    words = [word for word in text.split() if not word.startswith("@")]
    return len(words) <= _OPT_OUT_WORDS and bool(_OPT_OUT.search(" ".join(words)))


class Intake:
    def __init__(self, moderation: Moderation, account_id: str | None, *, warns: bool) -> None:
        self._moderation = moderation
        self._account_id = account_id
        self._warns = warns
        # One batch at a time, so that feeds take turns and cannot both submit a post.
        self._turn = asyncio.Lock()
        self._submitted: dict[str, Post] = {}
        self._judged: list[Post] = []
        self._progress = asyncio.Event()

    def observe(self, judgements: Sequence[Judgement]) -> None:
        for judgement in judgements:
            message = judgement.message
            if message.community == FEED and (post := self._submitted.pop(message.id, None)):
                self._judged.append(post)
                self._progress.set()

    async def judge(self, posts: Sequence[Post], feed: Meter) -> None:
        """Return once these posts' cases are committed, so that the feed may move past them."""
        posts = [post for post in posts if not (post.is_repost or self._is_own(post))]
        if not posts:
            return
        async with self._turn:
            # A batch that a database error interrupted may still be under way.
            await self._settle()
            await self._note_opt_outs(posts, feed)
            async with self._moderation.db.read() as conn:
                seen = await store.seen(conn, {id for post in posts for id in post.chain})
            for post in sorted(posts, key=lambda post: int(post.id)):
                if post.id not in seen:
                    self._submitted[post.id] = post
                    message = self._message(post, feed, is_edit=post.chain[0] in seen)
                    self._moderation.pipeline.submit(message)
                    seen.update(post.chain)
            await self._settle()

    def _is_own(self, post: Post) -> bool:
        return self._account_id is not None and post.author_id == self._account_id

    async def _settle(self) -> None:
        # The pipeline may drop or fail a message, and then says so itself.
        while self._judged or (self._submitted and not self._moderation.pipeline.is_idle):
            with suppress(TimeoutError):
                async with asyncio.timeout(0.2):
                    await self._progress.wait()
            self._progress.clear()
            await self.remember_judged()
        self._submitted.clear()

    async def remember_judged(self) -> None:
        """Only after the verdict: a crash may then repeat a post, but cannot lose one."""
        if judged := list(self._judged):
            async with self._moderation.db.write([FEED]) as conn:
                await store.mark_seen(conn, [post.chain for post in judged])
            del self._judged[: len(judged)]

    async def _note_opt_outs(self, posts: Sequence[Post], feed: Meter) -> None:
        to_us = (p for p in posts if feed is Meter.MENTIONS or p.replies_to(self._account_id))
        authors = {p.author_id for p in to_us if p.author_id and asks_to_stop(p.full_text)}
        if self._warns and authors:
            async with self._moderation.db.write([FEED]) as conn:
                await store.opt_out(conn, authors)

    def _message(self, post: Post, feed: Meter, *, is_edit: bool) -> Message:
        is_reply = post.replies_to(self._account_id)
        channel = "replies" if is_reply else feed.value
        author_id = post.author_id or "unknown"
        return Message(
            community=FEED,
            place=Place(channel, channel),
            id=post.id,
            author=Person(author_id, f"user {author_id}"),
            parts=(Part(post.full_text),),
            answered=Answered(post.parent_id) if post.parent_id else None,
            is_edit=is_edit,
            subject=post.chain[0],
            actionable=is_reply,
            retention=RETENTION,
        )
