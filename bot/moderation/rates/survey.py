"""A community's rates and suggestion, from the database, as far as one reader may see them.

Counters file a thread under its channel, so visibility goes by channel.
"""

import asyncio
from datetime import UTC, date, datetime, time, timedelta
from functools import partial

from bot import clock
from bot.domain.case import Status, Visibility
from bot.domain.community import Community
from bot.domain.message import CommunityId
from bot.domain.rates import Labelled, Rates, Report, Suggestion
from bot.moderation.rates import adapt
from bot.moderation.rates.brief import BriefEstimator
from bot.moderation.rates.estimate import MAX_CHANNELS, Estimator
from bot.moderation.rates.evidence import Traffic
from bot.store import rates as store
from bot.store.engine import Database
from classifier import Classifier

DAYS = 30
# Labels are scarce, so calibration and suggestions look further back than rates do.
LABEL_DAYS = 180


def _start(days: int) -> datetime:
    """The first midnight of so many days, today among them."""
    return datetime.combine(clock.now().date() - timedelta(days=days - 1), time(), UTC)


async def measure(
    db: Database,
    id: CommunityId,
    visibility: Visibility | None = None,
    channels: int = MAX_CHANNELS,
    *,
    brief: bool = False,
) -> Report:
    """Computed afresh. Nothing from a channel outside `visibility` has any part in it.

    If `brief`, channels and categories have only their counts and prob(h|f).
    """
    since, today = _start(DAYS), clock.now().date()
    seen = visibility.channel_ids if visibility else None
    async with db.read() as conn:
        counts = await store.messages(conn, id, since.date(), seen)
        flags = await store.flags(conn, id, since, seen)
        labels = await store.labels(conn, id, since, seen)
        statuses = await store.flags_by_status(conn, id, since, seen)

    def report() -> Report:
        evidence = Traffic(counts, flags).evidence(labels)
        estimator = Estimator(evidence)
        parts = BriefEstimator(evidence) if brief else estimator
        return Report(
            today,
            estimator.overall(),
            parts.channels(channels),
            parts.categories(),
            flags=sum(statuses.values()),
            reviewed=sum(n for status, n in statuses.items() if not status.awaits_review),
            overturned=statuses.get(Status.OVERTURNED, 0),
        )

    return await asyncio.to_thread(report)


async def sees_all(
    db: Database, id: CommunityId, visibility: Visibility | None, days: int = DAYS
) -> bool:
    """Whether this reader can see every channel in which something was judged in those days."""
    if visibility is None:
        return True
    async with db.read() as conn:
        since = _start(days).date()
        return not await store.has_traffic_outside(conn, id, since, visibility.channel_ids)


async def stored(
    db: Database, id: CommunityId, visibility: Visibility | None = None
) -> Report | None:
    """The report that is at most an hour old, if it is there and this reader may see it all."""
    if not await sees_all(db, id, visibility):
        return None
    async with db.read() as conn:
        reports = await store.reports(conn, id, weeks=1)
    return reports[0] if reports and reports[0].day == clock.now().date() else None


async def history(
    db: Database, id: CommunityId, visibility: Visibility | None = None, days: int = 90
) -> dict[date, Rates]:
    """Each day's rates, oldest first. Empty if they draw on a channel hidden from this reader."""
    if not await sees_all(db, id, visibility, days + DAYS):
        return {}
    async with db.read() as conn:
        return await store.history(conn, id, _start(days).date())


async def recent_labels(db: Database, id: CommunityId) -> list[Labelled]:
    async with db.read() as conn:
        return await store.labels(conn, id, _start(LABEL_DAYS))


async def suggestion(
    db: Database, community: Community, model: Classifier, visibility: Visibility | None = None
) -> Suggestion | None:
    """Offered if all the labels support it, but with the figures of those this reader can see."""
    labels = await recent_labels(db, community.id)
    suggest = partial(
        adapt.suggest, community=community, model=model.model, defaults=model.thresholds
    )
    found = await asyncio.to_thread(suggest, labels)
    if found is None or visibility is None:
        return found
    seen = [each for each in labels if each.channel_id in visibility.channel_ids]
    shown = await asyncio.to_thread(suggest, seen)
    return shown if shown and shown.after == found.after else None
