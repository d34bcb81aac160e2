"""The figures behind the insight page. The costly ones, which hold no text, are kept a minute."""

import asyncio
from datetime import date, datetime, timedelta
from typing import NamedTuple

from aiohttp import web
from async_lru import alru_cache

from bot import charts, clock
from bot.domain.case import Visibility
from bot.domain.community import Community
from bot.domain.message import CommunityId
from bot.domain.rates import Rates, Report
from bot.moderation import preview
from bot.moderation.core import Moderation
from bot.moderation.rates import survey
from bot.moderation.rates.estimate import counted
from bot.store import browse, insight
from bot.store.browse import Stretch
from bot.store.cases import CaseFilter
from bot.web.search import midnight
from bot.web.terms import TopTerms, top_terms
from bot.web.what_if import Replay

TEXTS_READ = 500
# A community with more cases than this in the period is busy.
_BUSY = 3000
_KEPT_SECONDS = 60
_HOUR_SECONDS = 3600
_SCORE_FLOORS = (0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


class Scope(NamedTuple):
    """What a figure may draw on. It is part of every cache key."""

    community: CommunityId
    visibility: Visibility | None


class Figures:
    def __init__(self, moderation: Moderation) -> None:
        self._db = moderation.db
        self._moderation = moderation
        self.report = alru_cache(32, ttl=_KEPT_SECONDS)(self._report)
        self._hourly = alru_cache(32, ttl=_HOUR_SECONDS)(self._measure)
        self.history = alru_cache(32, ttl=_KEPT_SECONDS)(self._history)
        self.replay = alru_cache(4, ttl=_KEPT_SECONDS)(self._replay)
        self.chart = alru_cache(128, ttl=_KEPT_SECONDS)(self._chart)
        self.panels = {
            "volume": self._volume,
            "flags": self._flags,
            "overturns": self._overturns,
            "hate-if-profane": self._hate_if_profane,
            "hate-if-not-profane": self._hate_if_not_profane,
        }

    def forget(self) -> None:
        """After a ruling, whose maker will expect to see it counted."""
        for kept in (self.report, self.replay, self.chart):
            kept.cache_clear()

    async def cut_off(self, scope: Scope) -> datetime | None:
        """Where figures from cases start, if the period has more cases than they can reach."""
        end = (await self._recent(scope)).end
        return end.created_at if end else None

    async def is_busy(self, scope: Scope) -> bool:
        return (await self._recent(scope, _BUSY)).end is not None

    async def terms(self, scope: Scope) -> TopTerms:
        within = await self._recent(scope)
        async with self._db.read() as conn:
            flagged = await insight.flagged_texts(conn, within, TEXTS_READ)
        return await asyncio.to_thread(top_terms, flagged)

    async def _recent(self, scope: Scope, reach: int | None = None) -> Stretch:
        async with self._db.read() as conn:
            wanted = CaseFilter(*scope, since=midnight(_days()[0]))
            [stretch] = await browse.stretches(conn, wanted, reach or browse.REACH)
        return stretch

    async def _report(self, scope: Scope) -> Report:
        """A busy community's is worked out once an hour, since that reads all its cases."""
        if not await self.is_busy(scope):
            return await self._measure(scope)
        return await survey.stored(self._db, *scope) or await self._hourly(scope)

    async def _measure(self, scope: Scope) -> Report:
        return await survey.measure(self._db, *scope, brief=True)

    async def _history(self, scope: Scope) -> dict[date, Rates]:
        return await survey.history(self._db, *scope)

    async def _replay(self, scope: Scope) -> Replay:
        """As many whole days as hold at most `_BUSY` cases, and at least today."""
        today = clock.now().date()
        end = (await self._recent(scope, _BUSY)).end
        since = min(end.created_at.date() + timedelta(days=1), today) if end else _days()[0]
        community = self._moderation.communities.get(scope.community) or Community(scope.community)
        defaults = self._moderation.judge.classifier.thresholds
        days = (today - since).days
        past = await preview.recall(self._db, community, defaults, scope.visibility, days)
        return await asyncio.to_thread(Replay, community, defaults, past, since)

    async def _chart(self, scope: Scope, name: str, theme: charts.Theme, width: float) -> bytes:
        return await charts.render([await self.panels[name](scope)], "svg", theme, width)

    async def _volume(self, scope: Scope) -> charts.Lines | charts.Bars:
        async with self._db.read() as conn:
            counts = await insight.messages_by_day(conn, *scope, _days()[0])
        return charts.Lines("", colour=1, series={"": {d: counts.get(d, 0) for d in _days()}})

    async def _flags(self, scope: Scope) -> charts.Lines | charts.Bars:
        within = await self._recent(scope)
        async with self._db.read() as conn:
            counts = await insight.flags_by_day(conn, within)
        # A day that is partly out of reach is a gap, not a quiet day.
        unknown_until = within.end.created_at.date() if within.end else date.min
        points = {day: counts.get(day, 0) if day > unknown_until else None for day in _days()}
        return charts.Lines("", series={"": points})

    async def _overturns(self, scope: Scope) -> charts.Lines | charts.Bars:
        within = await self._recent(scope)
        async with self._db.read() as conn:
            bands = await insight.reviews_by_score(conn, within, _SCORE_FLOORS)
        edges = (*_SCORE_FLOORS, 1)
        bars = [
            (f"{edges[i]:.2f}–{edges[i + 1]:.2f} ({cases:,})", counted(overturned, cases))
            for i, (cases, overturned) in sorted(bands.items())
        ]
        return charts.Bars(
            "", percent=True, colour=2, empty="No flag has been reviewed yet", bars=bars
        )

    async def _hate_if_profane(self, scope: Scope) -> charts.Lines | charts.Bars:
        points = {day: rates.hate_if_profane for day, rates in (await self.history(scope)).items()}
        return charts.Lines("", percent=True, series={"": points})

    async def _hate_if_not_profane(self, scope: Scope) -> charts.Lines | charts.Bars:
        history = await self.history(scope)
        points = {day: rates.hate_if_not_profane for day, rates in history.items()}
        return charts.Lines("", percent=True, colour=1, series={"": points})


FIGURES = web.AppKey("figures", Figures)


def _days() -> list[date]:
    today = clock.now().date()
    return [today - timedelta(days=back) for back in reversed(range(survey.DAYS))]


def split(rates: Rates) -> dict[str, float] | None:
    """The shares of messages that are hate, profane, both and neither."""
    if not (rates.profane and rates.hate and rates.hate_and_profane):
        return None
    both = rates.hate_and_profane.value
    hate, profane = (max(each.value - both, 0) for each in (rates.hate, rates.profane))
    return {
        "Neither": max(1 - hate - profane - both, 0),
        "Profanity only": profane,
        "Both": both,
        "Hate only": hate,
    }
