"""Hourly, each community's calibration and rates; monthly, a report to its moderators."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import UTC
from functools import partial

from apscheduler.triggers.cron import CronTrigger

from bot import charts
from bot.domain.community import Community
from bot.domain.step import Announcement
from bot.jobs.scheduler import Job, every
from bot.moderation.core import Moderation
from bot.moderation.rates import adapt, survey, wording
from bot.store import rates as store
from bot.store.engine import Unavailable

log = logging.getLogger(__name__)


def jobs(moderation: Moderation) -> list[Job]:
    monthly = CronTrigger(day=1, hour=9, timezone=UTC)
    return [
        Job("rates", every(hours=1), partial(_for_each, moderation, refresh)),
        Job("monthly report", monthly, partial(_for_each, moderation, send_report)),
    ]


async def refresh(moderation: Moderation, community: Community) -> None:
    db = moderation.db
    labels = await survey.recent_labels(db, community.id)
    model = moderation.judge.classifier.model
    calibration = await asyncio.to_thread(adapt.recalibrate, labels, model)
    if calibration != community.calibration:
        await moderation.communities.update(community.id, calibration=calibration)
    report = await survey.measure(db, community.id)
    async with db.write([community.id]) as conn:
        await store.save(conn, community.id, report)


async def send_report(moderation: Moderation, community: Community) -> None:
    """It names no channel, since its readers may not see them all. A silent month gets none."""
    db, model = moderation.db, moderation.judge.classifier
    report = await survey.measure(db, community.id, channels=0)
    if not report.overall.messages:
        return
    parts = [
        wording.summary(report, sampling=community.settings.sample_rate > 0),
        wording.caution(community.calibration, model.model),
    ]
    if suggestion := await survey.suggestion(db, community, model):
        parts.append(f"Suggestion: {wording.proposal(suggestion)} An admin can accept in `/stats`.")
    png = None
    if report.overall.hate:
        panels = wording.panels(report, await survey.history(db, community.id))
        png = await charts.render(panels, "png", charts.DARK)
    text = "\n\n".join(filter(None, parts))
    note = Announcement(title=f"Monthly report: the last {survey.DAYS} days", text=text, png=png)
    await moderation.communities.announce(community.id, note)


async def _for_each(
    moderation: Moderation, work: Callable[[Moderation, Community], Awaitable[None]]
) -> None:
    for listed in moderation.communities:
        # It may have left while the others had their turn.
        community = moderation.communities.get(listed.id)
        if community and community.left_at is None:
            try:
                await work(moderation, community)
            except Unavailable:
                raise
            except Exception:
                log.exception("%s: its rates could not be worked out.", community.id)
