"""The try-a-text box. It stores nothing."""

from dataclasses import replace

from aiohttp import web

from bot.domain.community import Community
from bot.domain.message import CommunityId, Message, Part, Place
from bot.web.scoring import Turnstile
from bot.web.site import Site
from bot.web.visit import Visit, read_form, signed_in

_ON_DEFAULTS = Community(CommunityId("", ""))


def routes(site: Site) -> list[web.RouteDef]:
    turnstile = Turnstile(site.moderation)
    judge = site.moderation.judge

    @signed_in
    async def blank(visit: Visit) -> web.Response:
        return visit.page("try.html", text="", judgement=None)

    @signed_in
    async def answer(visit: Visit) -> web.Response:
        text = (await read_form(visit.request)).get("text", "").replace("\r\n", "\n")
        community = visit.community or _ON_DEFAULTS
        message = Message(community.id, Place(""), "", visit.person, (Part(text),))
        async with turnstile.turn(text):
            judgement = await judge.judge_aside(message, community)
            drivers = await judge.explain(text)
        verdict = judgement.verdict
        thresholds = community.settings.rules.hate.thresholds(verdict.thresholds)
        return visit.page(
            "try.html",
            text=text,
            judgement=judgement,
            verdict=replace(verdict, thresholds=thresholds),
            drivers=drivers,
        )

    return [web.get("/try", blank), web.post("/try", answer)]
