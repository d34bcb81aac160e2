"""The dashboard's pages over one server's flag log, which is the slowest arrangement."""

import asyncio
import shutil
import time
from collections.abc import Awaitable
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from aiohttp import CookieJar
from aiohttp.test_utils import TestClient, TestServer
from yarl import URL

from benchmarks import history
from benchmarks.run import Run
from benchmarks.servers import Server, set_up_servers
from bot import charts, clock
from bot.domain.case import Visibility
from bot.domain.message import CommunityId, Person
from bot.jobs import rates
from bot.moderation.core import open_moderation
from bot.store import cases
from bot.web import server as web
from bot.web import sign_in
from bot.web.rights import Rights
from bot.web.site import Site
from classifier.verdict import Action, Category, Thresholds
from training.evaluation.tables import Table

# Cases, and the days that they span.
SIZES = ((10_000, 30), (100_000, 30), (1_000_000, 365))


class Directory:
    """Seeing few channels, a list passes over most rows. Seeing all but one, rates read most."""

    def __init__(self, server: Server) -> None:
        ids = [str(channel.id) for channel in server.channels]
        self.views = {"few": ids[-2:], "most": [*ids[:-2], ids[-1]]}

    async def moderator_view(self, community: CommunityId, member_id: str) -> Visibility:
        return Visibility(frozenset(self.views[member_id]))


def _pages(server: Server, case_id: int, days: int, thresholds: Thresholds) -> dict[str, list[str]]:
    rare = {"category": Category.RELIGION, "action": Action.WARN, "channel": server.channels[-1].id}
    long_ago = (clock.now() - timedelta(days=days // 2)).date()
    sliders = URL("/insight/what-if")
    return {
        "Queue": ["/queue", "/queue?status=appealed"],
        "Log": ["/log", f"/log?until={long_ago}", f"/log?member={server.members[0].id}"],
        "Either, with filters that match little": [
            *(str(URL(path).with_query(rare)) for path in ("/queue", "/log")),
            "/log?action=none",
        ],
        "A case": [f"/cases/{case_id}"],
        "Insight, Try a text": ["/insight", "/try"],
        "Insight's terms": ["/insight/terms"],
        "Insight's rates": ["/insight/rates"],
        "Insight's sliders": [str(sliders.with_query(asdict(thresholds)))],
        "Moving a slider": [str(sliders.with_query(review=0.04, warn=0.7, delete=0.9))],
        "A chart": [f"/insight/{name}.svg" for name in ("volume", "flags", "overturns")],
        "Text search that finds nothing": ["/log?text=absent"],
    }


async def _seconds(request: Awaitable[Any]) -> float:
    started = time.perf_counter()
    response = await request
    response.raise_for_status()
    await response.read()
    return time.perf_counter() - started


async def _visit(site: Site, link: str, pages: dict[str, list[str]]) -> dict[str, float]:
    server = TestServer(web.application(site))
    async with TestClient(server, cookie_jar=CookieJar(unsafe=True)) as client:
        times = {"Signing in": await _seconds(client.post(URL(link).path))}
        # The first page starts this, and nobody waits for it unless they ask for a chart at once.
        await asyncio.wrap_future(charts.preload())
        for name, addresses in pages.items():
            times[name] = max([await _seconds(client.get(address)) for address in addresses])
        return times


async def _slowest(run: Run, count: int, days: int) -> dict[str, float]:
    async with set_up_servers(run, 1) as servers:
        [server], config, model = servers.all, servers.config, run.classifier
        await history.store(servers, model, count, days)
    async with open_moderation(config, {}, model) as moderation:
        db, directory = moderation.db, Directory(server)
        await rates.refresh(moderation, moderation.communities.get(server.id))
        async with db.read() as conn:
            seen_by_all = cases.CaseFilter(server.id, channel_id=str(server.channels[-1].id))
            [case] = await cases.search(conn, seen_by_all, limit=1)
        links = [await sign_in.operator_link(db, config)] + [
            await sign_in.moderator_link(db, config, server.id, Person(view, "moderator"))
            for view in directory.views
        ]
        site = Site(config, moderation, Rights(directory), None)
        pages = _pages(server, case.id, days, model.thresholds)
        visits = [await _visit(site, link, pages) for link in links]
    shutil.rmtree(servers.folder)
    return {name: max(visit[name] for visit in visits) for name in visits[0]}


async def measure(run: Run) -> list[Table]:
    sizes = [(run.sized(count, least=200 * days), days) for count, days in SIZES]
    columns = [await _slowest(run, count, days) for count, days in sizes]
    header = ["", *(f"{count:,} cases in {days} days" for count, days in sizes)]
    rows = [[name, *(f"{1000 * each[name]:,.0f}" for each in columns)] for name in columns[0]]
    return [
        Table("The dashboard: ms for a first request, the worst of three readers", header, rows)
    ]
