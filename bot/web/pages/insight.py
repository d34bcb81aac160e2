"""The insight page. Its parts and charts are requests of their own, so none waits for another."""

import asyncio
from typing import Literal

from aiohttp import web
from pydantic import BaseModel

from bot import charts
from bot.domain.community import Community
from bot.domain.settings import ExactThresholds
from bot.moderation.rates import wording
from bot.moderation.rates.estimate import MIN_MESSAGES
from bot.store import browse
from bot.web.figures import TEXTS_READ, Figures, Scope, split
from bot.web.rendering import html
from bot.web.site import Site
from bot.web.visit import Visit, parse, signed_in

_THEMES = {"light": charts.LIGHT, "dark": charts.DARK}
_INCHES = {"wide": 5.4, "narrow": 3.5}
# Matplotlib styles its shapes inline. Nothing else is allowed, even if the image is opened alone.
_SVG_POLICY = "default-src 'none'; style-src 'unsafe-inline'; sandbox"


class _Look(BaseModel):
    theme: Literal["light", "dark"] = "light"
    size: Literal["wide", "narrow"] = "wide"


def routes(site: Site, figures: Figures) -> list[web.RouteDef]:
    page = _Insight(site, figures)
    names = "|".join(figures.panels)
    return [
        web.get("/insight", signed_in(page.frame)),
        web.get("/insight/terms", signed_in(page.terms)),
        web.get("/insight/rates", signed_in(page.rates, holds_text=False)),
        web.get("/insight/what-if", signed_in(page.what_if, holds_text=False)),
        web.get(f"/insight/{{name:{names}}}.svg", signed_in(page.chart, holds_text=False)),
    ]


def _subject(visit: Visit) -> tuple[Community, Scope]:
    community = visit.community or next(iter(visit.communities), None)
    if community is None:
        raise web.HTTPNotFound(
            reason="Nothing to chart yet",
            text="No community is set up. A Discord server's admin can run /setup.",
        )
    return community, Scope(community.id, visit.visibility)


class _Insight:
    def __init__(self, site: Site, figures: Figures) -> None:
        self.figures = figures
        self._judge = site.moderation.judge

    async def frame(self, visit: Visit) -> web.Response:
        if not visit.communities:
            return visit.page("no_insight.html")
        community, scope = _subject(visit)
        return visit.page(
            "insight.html",
            community=community,
            thresholds=community.settings.rules.hate.thresholds(self._judge.classifier.thresholds),
            cut_off=await self.figures.cut_off(scope),
            is_busy=await self.figures.is_busy(scope),
            reach=browse.REACH,
            texts_read=TEXTS_READ,
        )

    async def terms(self, visit: Visit) -> web.Response:
        return html("parts/terms.html", top=await self.figures.terms(_subject(visit)[1]))

    async def rates(self, visit: Visit) -> web.Response:
        community, scope = _subject(visit)
        report = await self.figures.report(scope)
        history = await self.figures.history(scope)
        return html(
            "parts/rates.html",
            community=community,
            report=report,
            has_history=sum(rates.hate is not None for rates in history.values()) > 1,
            split=split(report.overall),
            names=await visit.channel_names(community.id),
            wording=wording,
            min_messages=MIN_MESSAGES,
        )

    async def what_if(self, visit: Visit) -> web.Response:
        community, scope = _subject(visit)
        levels = {name: visit.request.query.get(name) for name in ExactThresholds.model_fields}
        thresholds = parse(ExactThresholds, levels)
        if (await self.figures.replay(scope)).community != community:
            self.figures.replay.cache_invalidate(scope)  # Its settings have changed.
        replay = await self.figures.replay(scope)
        after = await asyncio.to_thread(replay.under, thresholds)
        return html("parts/what_if.html", before=replay.as_it_is, after=after, since=replay.since)

    async def chart(self, visit: Visit) -> web.Response:
        look = parse(_Look, visit.request.query)
        name = visit.request.match_info["name"]
        scope = _subject(visit)[1]
        return web.Response(
            body=await self.figures.chart(scope, name, _THEMES[look.theme], _INCHES[look.size]),
            content_type="image/svg+xml",
            headers={"Content-Security-Policy": _SVG_POLICY},
        )
