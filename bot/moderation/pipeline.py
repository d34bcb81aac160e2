"""A message's whole way: inbox, verdict and decision, one transaction, the action worker."""

import asyncio
import logging
from collections.abc import Callable, Sequence

from bot import clock
from bot.domain.counts import OFFENSIVE_BANDS, Cell, Count, band_of, worst_word
from bot.domain.message import CommunityId, Message
from bot.moderation import intake
from bot.moderation.communities import Communities
from bot.moderation.inbox import Inbox
from bot.moderation.judge import Judge, Judgement
from bot.store import counters
from bot.store.engine import UNAVAILABLE, Database

log = logging.getLogger(__name__)
_DATABASE_RETRY_SECONDS = 2


class Pipeline:
    def __init__(
        self, db: Database, communities: Communities, judge: Judge, wake_worker: Callable[[], None]
    ) -> None:
        self.inbox = Inbox()
        # Each is told of every batch, once it is committed.
        self.observers: list[Callable[[Sequence[Judgement]], None]] = []
        self._db = db
        self._communities = communities
        self._judge = judge
        self._wake_worker = wake_worker
        self._working = False

    def submit(self, message: Message) -> None:
        """Never blocks. Nothing is judged in a community that is not set up, or is paused."""
        if self._communities.judges(message.community, message.place, message.roles):
            self.inbox.put(message)

    @property
    def is_idle(self) -> bool:
        return not self._working and not len(self.inbox)

    async def run(self) -> None:
        while True:
            batch = await self.inbox.take()
            self._working = True
            await self._process_or_isolate(batch)
            self._working = False

    async def _process(self, batch: Sequence[Message]) -> None:
        known = [(m, home) for m in batch if (home := self._communities.get(m.community))]
        judgements = await self._judge.judge(known)
        async with self._db.write() as conn:
            await counters.add(conn, _count(judgements))
            await counters.note_channels(conn, (message for message, _ in known))
            cases = [await intake.record(conn, judgement) for judgement in judgements]
        # Only now, with its case committed, can a message be deleted.
        if any(cases):
            self._wake_worker()
        for observe in self.observers:
            try:
                observe(judgements)
            except Exception:  # Raising would have the batch counted again.
                log.exception("An observer of the pipeline failed.")

    async def _process_or_isolate(self, batch: Sequence[Message]) -> None:
        while True:
            try:
                return await self._process(batch)
            except UNAVAILABLE as error:
                log.error("Cannot write to the database (%s); messages are waiting.", error)
                await asyncio.sleep(_DATABASE_RETRY_SECONDS)
            except Exception:
                if len(batch) == 1:
                    log.exception("Message %s could not be judged.", batch[0].id)
                    return None
                # One odd message must not cost its neighbours their turn.
                for message in batch:
                    await self._process_or_isolate([message])
                return None


def _count(judgements: Sequence[Judgement]) -> dict[tuple[CommunityId, Cell], Count]:
    today = clock.now().date()
    counts: dict[tuple[CommunityId, Cell], Count] = {}
    for judgement in judgements:
        message, verdict = judgement.message, judgement.verdict
        if message.is_counted:
            bands = band_of(verdict.hate), band_of(verdict.offensive, OFFENSIVE_BANDS)
            kind = (verdict.model, verdict.route, *bands, *worst_word(verdict.matches))
            key = (message.community, Cell(message.place.channel_id, today, *kind))
            messages, hate_sum = counts.get(key, (0, 0))
            counts[key] = Count(messages + 1, hate_sum + verdict.hate)
    return counts
