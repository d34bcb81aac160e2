"""Signing in, and who may see and do what."""

import asyncio
import socket

import pytest
from pydantic import ValidationError

from bot.config import Config
from bot.config.web import WebConfig
from bot.domain.case import Ruling, Visibility
from bot.domain.message import Place
from bot.errors import UserError
from bot.store import browse
from bot.store.cases import CaseFilter
from bot.web import sign_in
from bot.web.figures import FIGURES as KEPT_FIGURES
from bot.web.figures import Scope
from bot.web.guards import MAX_BODY_BYTES
from bot.web.server import serve
from tests.bot.harness import ALICE, ELSEWHERE, GENERAL, HOME, MODERATOR, message
from tests.support import DOUBTFUL

PAGES = ("/queue", "/log", "/log.csv", "/cases/1", "/try", "/insight", "/insight/terms")
FIGURES = ("/insight/rates", "/insight/flags.svg", "/insight/what-if")


async def test_nothing_is_shown_or_done_without_a_session(web, core):
    await core.post(DOUBTFUL)
    stranger = await web.stranger()
    for path in (*PAGES, *FIGURES, "/operator"):
        response = await stranger.get(path)
        assert response.status == 401 and "/dashboard" in response.page
    for path in ("/rulings", "/cases/1/restore", "/try", "/operator/rollback"):
        assert (await stranger.send("POST", path, data={"a": "b"})).status == 401


async def test_a_preview_cannot_use_a_link_up_and_only_one_person_can(web):
    link, client = await web.link(), await web.stranger()
    for method in ("GET", "HEAD", "GET"):
        preview = await client.send(method, link)
        assert preview.status == 200 and not preview.cookies
    as_cookie = {"Cookie": f"hatescreen={link.rpartition('/')[2]}"}
    assert (await client.send("GET", "/queue", headers=as_cookie)).status == 401

    tries = [client.send("POST", link, allow_redirects=False) for _ in range(3)]
    first, *others = sorted(await asyncio.gather(*tries), key=lambda reply: reply.status)
    assert [reply.status for reply in (first, *others)] == [303, 410, 410]
    cookie = first.cookies["hatescreen"]
    assert cookie["httponly"] and cookie["secure"] and cookie["samesite"] == "Lax"


async def test_links_and_sessions_expire(web, skip):
    client, link = await web.moderator(), await web.link()
    skip(minutes=11)
    for method in ("GET", "POST"):
        response = await client.send(method, link)
        assert response.status == 410 and "expired" in response.page
        assert "Go to the queue" in response.page
    assert "Go to the queue" not in (await (await web.stranger()).get(link)).page
    assert (await client.get("/queue")).status == 200
    skip(hours=12)
    assert (await client.get("/queue")).status == 401


async def test_signing_out_ends_the_session_on_the_server(web):
    client = await web.moderator()
    [cookie] = client.session.cookie_jar
    kept = {"Cookie": f"hatescreen={cookie.value}"}
    await client.post("/sign-out")
    assert (await client.send("GET", "/queue", headers=kept)).status == 401


async def test_losing_the_role_ends_access(web, core):
    case = await core.post(DOUBTFUL)
    client = await web.moderator()
    form = {"csrf": await client.csrf(), "ruling": "hate", "case": f"{case.id}:0"}
    del web.views[HOME, MODERATOR.id]
    assert (await client.send("POST", "/rulings", data=form)).status == 403
    for path in (*PAGES, *FIGURES):
        assert (await client.get(path)).status == 403
    assert (await core.newest()).status == "open"


async def test_a_moderator_has_only_their_servers_visible_channels(web, core):
    await core.configure(ELSEWHERE)
    seen = await core.post(f"{DOUBTFUL} #open")
    hidden = [
        await core.post(f"{DOUBTFUL} #secret shit", place=Place("11", "secret-room")),
        await core.post(f"{DOUBTFUL} #secret", place=Place("10", "general", "12", True)),
        await core.post(f"{DOUBTFUL} #secret", community=ELSEWHERE),
    ]
    client = await web.moderator(Visibility(frozenset({GENERAL.channel_id})))
    assert await client.listed() == await client.listed("/queue") == [seen.id]
    assert await client.listed(channel="11") == await client.listed(text="secret") == []
    assert "1 open" in (await client.get("/queue")).page
    for path in (*PAGES, "/insight/rates"):
        response = await client.get(path)
        assert response.status == 200 and "secret" not in response.page
        assert not any(f"/cases/{case.id}" in response.page for case in hidden)
    for case in hidden:
        assert (await client.get(f"/cases/{case.id}")).status == 404
        assert (await client.rule("hate", seen, case)).status == 404
        assert (await client.post(f"/cases/{case.id}/restore")).status == 404
    assert {case.status for case in await core.cases()} == {"open"}
    for path in ("/log", "/log.csv", "/insight", "/insight/flags.svg"):
        assert (await client.get(path, community=str(ELSEWHERE))).status == 404

    assert (await client.get("/operator")).status == 403
    assert (await client.post("/operator/examples", text="a", label="hate")).status == 403
    assert (await client.post("/operator/rollback", model="a")).status == 403
    assert len(await (await web.operator()).listed()) == 4


async def test_what_is_hidden_changes_no_page_of_a_moderator(web, core):
    await core.configure(ELSEWHERE)
    await core.configure(raid_flags=500)
    core.submit(*(message(text) for text in ["nice one", "well shit"] * 50))
    await core.rule(await core.post(DOUBTFUL), Ruling.NOT_HATE)
    await core.post(DOUBTFUL)
    visibility = Visibility(frozenset({GENERAL.channel_id}))
    client = await web.moderator(visibility)
    figures = web.server.app[KEPT_FIGURES]
    paths = [*PAGES, "/queue.csv", f"/log?member={ALICE.id}", "/log?text=e", "/insight/rates"]
    paths += ["/insight/what-if?review=0.01&warn=0.5&delete=0.6"]

    async def all_they_see():
        figures.forget()
        replies = [await client.send("GET", path) for path in paths]
        assert all(reply.ok for reply in replies)
        panels = [await panel(Scope(HOME, visibility)) for panel in figures.panels.values()]
        return [reply.page for reply in replies], panels

    before = await all_they_see()
    for where in ({"place": Place("11", "secret-room")}, {"community": ELSEWHERE}):
        core.submit(message("well shit", **where), message(f"{DOUBTFUL} #secret", **where))
        await core.rule(await core.post(f"{DOUBTFUL} shit", **where), Ruling.NOT_HATE)
    assert await all_they_see() == before
    async with core.db.read() as conn:
        hidden = CaseFilter(HOME, visibility, channel_id="11")
        assert await browse.page(conn, hidden, size=1, reach=1) == browse.Page([], None)


async def test_forms_need_their_token_and_our_origin(web, core):
    case = await core.post(DOUBTFUL)
    client, other = await web.moderator(), await web.operator()
    form = {"csrf": await client.csrf(), "ruling": "hate", "case": f"{case.id}:0"}
    for token in ("", "é", await other.csrf()):
        assert (await client.send("POST", "/rulings", data=form | {"csrf": token})).status == 403
    for origin in ("https://elsewhere.test", "null"):
        for path in ("/rulings", await web.link()):
            response = await client.send("POST", path, data=form, headers={"Origin": origin})
            assert response.status == 403
    assert (await core.newest()).status == "open"
    await client.send("POST", "/rulings", data=form, headers={"Origin": "https://mod.test"})
    assert (await core.newest()).status == "upheld"


async def test_hosts_headers_and_odd_requests(web):
    client = await web.operator()
    hosts = {"elsewhere.test": 421, "[": 421, "mod.test": 200, "localhost:1": 200, "[::1]:1": 200}
    for host, status in hosts.items():
        assert (await client.send("GET", "/log", headers={"Host": host})).status == status
    for path in ("/queue", "/nowhere"):
        headers = (await client.get(path)).headers
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert "unsafe" not in headers["Content-Security-Policy"]
        assert headers["Cache-Control"] == "no-store"

    oversized = await client.post("/try", text="a" * MAX_BODY_BYTES)
    assert oversized.status == 413 and "limit" in oversized.page
    assert (await client.send("POST", "/try", json={})).status == 415
    as_form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert (await client.send("POST", "/try", data=b"\xff", headers=as_form)).status == 400
    assert (await client.get(f"/cases/{'9' * 30}")).status == 404
    cookie = {"Cookie": "hatescreen=é"}
    assert (await (await web.stranger()).send("GET", "/log", headers=cookie)).status == 401


async def test_a_port_in_use_or_unknown_is_explained(core):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        config = Config(web={"port": taken.getsockname()[1]})
        with pytest.raises(UserError, match=r"web\.port"):
            await serve(config, {}, core.moderation, None)
    with pytest.raises(UserError, match=r"web\.port"):
        await sign_in.operator_link(core.db, Config(web={"port": 0}))


def test_addresses():
    assert WebConfig(public_url="https://Mod.Test:443/").public_url == "https://mod.test"
    assert WebConfig(host="0.0.0.0").local_url == "http://127.0.0.1:8080"
    assert WebConfig(host="::").local_url == "http://[::1]:8080"
    with pytest.raises(ValidationError, match="no path"):
        WebConfig(public_url="https://example.test/bot")
