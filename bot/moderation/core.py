"""The parts of moderation, put together. Adapters, jobs and the dashboard are each handed this."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from bot.config import Config, Secrets
from bot.domain.message import CommunityId
from bot.domain.step import Announcement
from bot.moderation.bookmarks import Bookmarks
from bot.moderation.case_files import CaseFiles
from bot.moderation.communities import Communities
from bot.moderation.judge import Judge
from bot.moderation.performer import Performer
from bot.moderation.pipeline import Pipeline
from bot.moderation.privacy import Privacy
from bot.moderation.review import Reviews
from bot.moderation.worker import ActionWorker
from bot.store import bookmarks
from bot.store.engine import Database, Unavailable
from bot.store.opening import open_database
from classifier import Classifier

log = logging.getLogger(__name__)

BOOKMARK_SECONDS = 5
OVERLOAD_NOTICE_SECONDS = 60


class Moderation:
    def __init__(self, db: Database, classifier: Classifier) -> None:
        woken = asyncio.Event()
        self.db = db
        # From then on, adapters leave what they can to the next start's catch-up.
        self.is_stopping = False
        self.judge = Judge(classifier)
        self.communities = Communities(db, woken.set)
        self.pipeline = Pipeline(db, self.communities, self.judge, woken.set)
        self.bookmarks = Bookmarks(db, self.communities, self.pipeline.inbox)
        self.files = CaseFiles(db, self.judge)
        self.privacy = Privacy(db, woken.set)
        self.reviews = Reviews(db, self.communities, self.judge, self.privacy, woken.set)
        self.worker = ActionWorker(db, self.communities, Performer(db, self.files), woken)

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self.pipeline.run())
                tasks.create_task(self.worker.run())
                tasks.create_task(_every(BOOKMARK_SECONDS, self.bookmarks.save))
                tasks.create_task(_every(OVERLOAD_NOTICE_SECONDS, self._tell_of_overload))
        finally:
            with suppress(Unavailable):
                await self.bookmarks.save()
                await self._tell_of_overload()

    async def drain(self) -> None:
        """Wait until every message is judged and every step that is due has been made."""
        while not (self.pipeline.is_idle and await self.worker.is_idle()):
            await asyncio.sleep(0.02)

    async def wind_down(self) -> None:
        self.is_stopping = True
        with suppress(Unavailable):
            await self.drain()

    async def upkeep(self) -> None:
        await self.communities.delete_departed()
        await self.privacy.expire()
        async with self.db.write() as conn:
            await bookmarks.delete_overtaken(conn)

    async def warn(self, community: CommunityId, title: str, text: str) -> None:
        """Tell the operator and the moderators."""
        log.warning("%s: %s", community, text)
        if self.communities.get(community):
            await self.communities.announce(community, Announcement(title=title, text=text))

    async def _tell_of_overload(self) -> None:
        """Not part of upkeep, which only one process runs."""
        dropped = self.pipeline.inbox.dropped
        for community, count in list(dropped.items()):
            text = f"Messages came faster than they could be judged: {count:,} went unjudged."
            await self.warn(community, "Overload", text)
            dropped[community] -= count
            if not dropped[community]:
                del dropped[community]


async def _every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        await asyncio.sleep(seconds)
        with suppress(Unavailable):  # The pipeline and the worker report that.
            await chore()


@asynccontextmanager
async def open_moderation(
    config: Config, secrets: Secrets, classifier: Classifier
) -> AsyncIterator[Moderation]:
    """Ready, but judging and acting only while its `run` is awaited."""
    async with open_database(config, secrets) as db:
        moderation = Moderation(db, classifier)
        try:
            await moderation.communities.load()
            yield moderation
        finally:
            moderation.judge.close()
