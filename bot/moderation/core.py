"""The parts of moderation, put together. Adapters, jobs and the dashboard are each handed this."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.config import Config, Secrets
from bot.domain.step import Announcement
from bot.moderation.case_files import CaseFiles
from bot.moderation.communities import Communities
from bot.moderation.judge import Judge
from bot.moderation.performer import Performer
from bot.moderation.pipeline import Pipeline
from bot.moderation.privacy import Privacy
from bot.moderation.review import Reviews
from bot.moderation.worker import ActionWorker
from bot.store.engine import Database
from bot.store.opening import open_database
from classifier import Classifier

log = logging.getLogger(__name__)


class Moderation:
    def __init__(self, db: Database, classifier: Classifier) -> None:
        woken = asyncio.Event()
        self.db = db
        self.judge = Judge(classifier)
        self.communities = Communities(db, woken.set)
        self.pipeline = Pipeline(db, self.communities, self.judge, woken.set)
        self.files = CaseFiles(db, self.judge)
        self.privacy = Privacy(db, woken.set)
        self.reviews = Reviews(db, self.communities, self.judge, self.privacy, woken.set)
        self.worker = ActionWorker(db, self.communities, Performer(db, self.files), woken)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.pipeline.run())
            tasks.create_task(self.worker.run())

    async def drain(self) -> None:
        """Wait until every message is judged and every step that is due has been made."""
        while not (self.pipeline.is_idle and await self.worker.is_idle()):
            await asyncio.sleep(0.02)

    async def upkeep(self) -> None:
        await self.communities.delete_departed()
        await self.privacy.expire()
        for community, count in self.pipeline.inbox.take_dropped().items():
            text = f"Messages came faster than they could be judged: {count:,} went unjudged."
            log.warning("%s: %s", community, text)
            if self.communities.get(community):
                await self.communities.announce(
                    community, Announcement(title="Overload", text=text)
                )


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
