"""What other settings would have done to past traffic, from cases and counters."""

import asyncio
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from typing import NamedTuple

from bot import clock
from bot.domain.case import Visibility
from bot.domain.community import Community
from bot.domain.counts import HATE_BANDS, OFFENSIVE_BANDS, Cell, Count, band_of
from bot.domain.message import Place, Source
from bot.domain.settings import Settings
from bot.moderation.policy import Words, decide
from bot.store import counters, replay
from bot.store.engine import Database
from classifier.verdict import Action, Category, Match, Severity, Thresholds, Verdict

DAYS = 30
_POINTS_A_BAND = 10


class Past(NamedTuple):
    """Some messages that were alike. An exact one is a case; the rest are estimated."""

    place: Place
    source: Source
    verdict: Verdict
    messages: int
    overturned: bool = False
    confirmed: bool = False
    # The messages are shared evenly between the verdict's hate score and these lower ones.
    lower_scores: tuple[float, ...] = ()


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
        since = datetime.combine(first_day, time(), UTC)
        groups = await replay.scored_cases(conn, community.id, since, visibility)
    if visibility:
        counts = {
            cell: n for cell, n in counts.items() if cell.channel_id in visibility.channel_ids
        }
    return await asyncio.to_thread(_reconstruct, counts, groups, first_day, defaults)


def _reconstruct(
    counts: dict[Cell, Count],
    groups: list[replay.ScoredCases],
    first_day: date,
    defaults: Thresholds,
) -> list[Past]:
    place = cache(Place)
    past = []
    unexplained = dict(counts)
    for group in groups:
        hate, offensive, word = group.hate, group.offensive, (group.category, group.severity)
        verdict = Verdict(
            hate, offensive, _matches(*word), group.route, group.bare_slur, group.model, defaults
        )
        where = place(group.channel_id, thread_id=group.thread_id)
        past.append(
            Past(where, group.source, verdict, group.cases, group.overturned, group.confirmed)
        )
        bands = band_of(hate), band_of(offensive, OFFENSIVE_BANDS)
        cell = Cell(group.channel_id, first_day, group.model, group.route, *bands, *word)
        if not group.uncounted and (count := unexplained.get(cell)):
            rest = count.messages - group.cases
            unexplained[cell] = Count(rest, count.hate_sum - hate * group.cases)
    for cell, (messages, hate_sum) in unexplained.items():
        if messages > 0:
            *lower, hate = _spread(cell.hate_band, hate_sum / messages)
            offensive = (cell.offensive_band + 0.5) / OFFENSIVE_BANDS
            matches = _matches(cell.category, cell.severity)
            verdict = Verdict(hate, offensive, matches, cell.route, False, cell.model, defaults)
            where = place(cell.channel_id)
            past.append(Past(where, Source.MESSAGE, verdict, messages, lower_scores=tuple(lower)))
    return past


@cache
def _matches(category: Category | None, severity: Severity | None) -> tuple[Match, ...]:
    return (Match("", category, severity, 0, 0),) if category and severity else ()


def _spread(band: int, mean: float) -> list[float]:
    """Evenly rising scores that stay within the band and keep the mean."""
    low, high = band / HATE_BANDS, (band + 1) / HATE_BANDS
    mean = min(max(mean, low), high)
    reach = min(mean - low, high - mean)
    return [mean + reach * ((2 * i + 1) / _POINTS_A_BAND - 1) for i in range(_POINTS_A_BAND)]


def effect(past: list[Past], community: Community, settings: Settings) -> Effect:
    """Own terms, allowed words and exempt roles are left out: no text or roles are kept."""
    community = replace(community, settings=settings)
    exempts = cache(settings.exempts)

    def action_on(each: Past, hate: float | None = None) -> Action:
        if exempts(each.place):
            return Action.NONE
        verdict = each.verdict if hate is None else replace(each.verdict, hate=hate)
        return decide(verdict, Words(verdict.matches), community, each.place, each.source).action

    result = Effect()
    for each in past:
        action, lower = action_on(each), each.lower_scores
        # A higher score never draws a milder action, so where both ends agree, all between do.
        if lower and action is not Action.NONE and action_on(each, lower[0]) is not action:
            for own in (action, *(action_on(each, hate) for hate in lower)):
                result.actions[own] += each.messages / (len(lower) + 1)
            continue
        result.actions[action] += each.messages
        if action in (Action.WARN, Action.DELETE):
            result.overturned += each.messages * each.overturned
            result.confirmed += each.messages * each.confirmed
    return result
