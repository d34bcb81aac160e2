"""A message's whole way: inbox, verdict and decision, one transaction, the action worker."""

import asyncio
import logging
from collections.abc import Callable, Sequence

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock
from bot.domain.counts import OFFENSIVE_BANDS, Cell, Count, band_of, worst_word
from bot.domain.message import CommunityId, Message
from bot.moderation import intake
from bot.moderation.channel_names import ChannelNames
from bot.moderation.communities import Communities
from bot.moderation.inbox import Inbox
from bot.moderation.judge import Judge, Judgement
from bot.store import bookmarks, counters
from bot.store.engine import Database, Unavailable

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
        self._named = ChannelNames()

    def submit(self, message: Message) -> None:
        """Never blocks. Nothing is judged in a community that is not set up, or is paused."""
        if self._communities.judges(message.community, message.place):
            self.inbox.put(message)

    @property
    def is_idle(self) -> bool:
        return not len(self.inbox)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as lines:
            for long in (False, True):
                lines.create_task(self._serve(long=long))

    async def _serve(self, *, long: bool) -> None:
        while True:
            async with self.inbox.batch(long=long) as batch:
                await self._process_or_isolate(batch)

    async def _process(self, batch: Sequence[Message]) -> None:
        known = [(m, home) for m in batch if (home := self._communities.get(m.community))]
        judgements = await self._judge.judge(known)
        names = self._named.news(message for message, _ in known)
        async with self._db.write({message.community for message in batch}) as conn:
            judgements = await _first_sightings(conn, judgements)
            await counters.add(conn, _count(judgements))
            await counters.name_channels(conn, names)
            cases = [await intake.record(conn, judgement) for judgement in judgements]
        self._named.stored(names)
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
            except Unavailable as error:
                log.error("%s Messages are waiting.", error)
                await asyncio.sleep(_DATABASE_RETRY_SECONDS)
            except Exception:
                if len(batch) == 1:
                    log.exception("Message %s could not be judged.", batch[0].id)
                    return None
                # One odd message must not cost its neighbours their turn.
                for message in batch:
                    await self._process_or_isolate([message])
                return None


async def _first_sightings(conn: AsyncConnection, judgements: list[Judgement]) -> list[Judgement]:
    """After a crash, history repeats some messages that have been judged."""
    unseen = await bookmarks.note_judged(conn, [each.message for each in judgements])
    first = []
    for each in judgements:
        if each.message.position is None:
            first.append(each)
        elif each.message.position in unseen:
            unseen.remove(each.message.position)
            first.append(each)
    return first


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
