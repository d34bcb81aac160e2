"""What other settings would have done to past traffic, from cases and counters."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta

from bot import clock
from bot.domain.case import Label, Status, Visibility
from bot.domain.community import Community
from bot.domain.counts import HATE_BANDS, OFFENSIVE_BANDS, Cell, Count
from bot.domain.message import Place, Source
from bot.domain.settings import Settings
from bot.moderation.policy import Words, decide
from bot.store import counters, replay
from bot.store.engine import Database
from classifier.verdict import Action, Match, Thresholds, Verdict

DAYS = 30
_POINTS_A_BAND = 10


@dataclass(frozen=True, slots=True)
class Past:
    """Some messages that were alike. An exact one is a case; the rest are estimated."""

    place: Place
    source: Source
    verdict: Verdict
    messages: float
    overturned: bool = False
    confirmed: bool = False


@dataclass(slots=True)
class Effect:
    actions: dict[Action, float] = field(default_factory=lambda: dict.fromkeys(Action, 0))
    # Of the messages that it would warn or delete, those that moderators ruled on.
    overturned: int = 0
    confirmed: int = 0


async def recall(
    db: Database,
    community: Community,
    defaults: Thresholds,
    visibility: Visibility | None = None,
    days: int = DAYS,
) -> list[Past]:
    """The recent past. Messages without a case are spread over their score band."""
    first_day = (clock.now() - timedelta(days=days)).date()
    async with db.read() as conn:
        counts = await counters.totals(conn, community.id, first_day)
        groups = await replay.scored_cases(
            conn, community.id, datetime.combine(first_day, time(), UTC)
        )
    past = await asyncio.to_thread(_reconstruct, counts, groups, first_day, defaults)
    return [each for each in past if visibility is None or visibility.covers(each.place)]


def _reconstruct(
    counts: dict[Cell, Count],
    groups: list[replay.ScoredCases],
    first_day: date,
    defaults: Thresholds,
) -> list[Past]:
    def verdict(cell: Cell, hate: float, offensive: float, bare_slur: bool = False) -> Verdict:
        word = (cell.category, cell.severity)
        matches = (Match("", word[0], word[1], 0, 0),) if word[0] and word[1] else ()
        return Verdict(hate, offensive, matches, cell.route, bare_slur, cell.model, defaults)

    past = []
    explained: dict[Cell, Count] = defaultdict(lambda: Count(0, 0))
    for group in groups:
        cell = group.cell._replace(day=first_day)
        past.append(
            Past(
                Place(cell.channel_id, thread_id=group.thread_id),
                group.source,
                verdict(cell, group.hate, group.offensive, group.bare_slur),
                group.cases,
                overturned=group.status is Status.OVERTURNED,
                confirmed=group.label is Label.HATE,
            )
        )
        if not group.uncounted:
            messages, hate_sum = explained[cell]
            explained[cell] = Count(messages + group.cases, hate_sum + group.hate * group.cases)
    for cell, count in counts.items():
        messages = count.messages - explained[cell].messages
        if messages > 0:
            mean = (count.hate_sum - explained[cell].hate_sum) / messages
            offensive = (cell.offensive_band + 0.5) / OFFENSIVE_BANDS
            scores = _spread(cell.hate_band, mean)
            share = messages / len(scores)
            place = Place(cell.channel_id)
            past += [
                Past(place, Source.MESSAGE, verdict(cell, s, offensive), share) for s in scores
            ]
    return past


def _spread(band: int, mean: float) -> list[float]:
    """Evenly spaced scores that stay within the band and keep the mean."""
    low, high = band / HATE_BANDS, (band + 1) / HATE_BANDS
    mean = min(max(mean, low), high)
    reach = min(mean - low, high - mean)
    return [mean + reach * ((2 * i + 1) / _POINTS_A_BAND - 1) for i in range(_POINTS_A_BAND)]


def effect(past: list[Past], community: Community, settings: Settings) -> Effect:
    """Own terms, allowed words and exempt roles are left out: no text or roles are kept."""
    community = replace(community, settings=settings)
    result = Effect()
    for each in past:
        action = Action.NONE
        if not settings.exempts(each.place):
            words = Words(each.verdict.matches)
            action = decide(each.verdict, words, community, each.place, each.source).action
        result.actions[action] += each.messages
        if action in (Action.WARN, Action.DELETE):
            result.overturned += round(each.messages) * each.overturned
            result.confirmed += round(each.messages) * each.confirmed
    return result
