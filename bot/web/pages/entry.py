"""Signing in and out."""

from aiohttp import web

from bot.store import sign_ins
from bot.web import sign_in
from bot.web.rendering import html, message_page
from bot.web.site import COOKIE, SITE
from bot.web.visit import Visit, signed_in

routes = web.RouteTableDef()


def _spent() -> web.HTTPException:
    return web.HTTPGone(
        reason="This link has expired",
        text=f"A link works once, within {sign_in.LINK_MINUTES} minutes. Get a new one from "
        "/dashboard in Discord, or from `hatescreen dashboard`.",
    )


@routes.get("/")
async def home(request: web.Request) -> web.Response:
    raise web.HTTPSeeOther("/queue")


@routes.get("/sign-in/{token}")
async def offer(request: web.Request) -> web.Response:
    """Changes nothing and names nobody, since a link preview may be what fetches it."""
    async with request.app[SITE].moderation.db.read() as conn:
        if not await sign_ins.find(conn, request.match_info["token"], is_link=True):
            raise _spent()
    return html("sign_in.html", hours=int(sign_in.SESSION_LIFETIME.total_seconds() // 3600))


@routes.post("/sign-in/{token}")
async def enter(request: web.Request) -> web.Response:
    site = request.app[SITE]
    session = await sign_in.start_session(site.moderation.db, request.match_info["token"])
    if session is None:
        raise _spent()
    response = web.Response(status=303, headers={"Location": "/queue"})
    response.set_cookie(
        COOKIE,
        session,
        max_age=int(sign_in.SESSION_LIFETIME.total_seconds()),
        httponly=True,
        samesite="Lax",
        # The proxy speaks plain HTTP to us, so only the browser can say what it used.
        secure=request.headers.get("Origin", site.config.web.public_url or "").startswith("https:"),
    )
    return response


@routes.post("/sign-out")
@signed_in
async def leave(visit: Visit) -> web.Response:
    await sign_in.end_session(visit.site.moderation.db, visit.session)
    response = message_page("Signed out", "Use a new link to come back.", 200, way_back=False)
    response.del_cookie(COOKIE)
    return response
