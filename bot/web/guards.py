"""The checks and headers that every dashboard request passes through."""

import hmac
import ipaddress
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.config.web import WebConfig
from bot.errors import UserError
from bot.store.engine import Unavailable
from bot.web.rendering import message_page
from bot.web.site import COOKIE, SITE

MAX_BODY_BYTES = 256 * 1024
# Programs call these, under any name and with no cookie.
_FOR_PROGRAMS = ("/v1alpha1/", "/$discovery/", "/healthz", "/metrics")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers["Server"] = "hatescreen"
    if request.path.startswith("/static/"):
        response.headers["Cache-Control"] = "no-cache"
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)


@web.middleware
async def guard_dashboard(request: web.Request, handler: Handler) -> web.StreamResponse:
    if request.path.startswith(_FOR_PROGRAMS):
        return await handler(request)
    config = request.app[SITE].config.web
    _check_host(request, config)
    try:
        if request.method == "POST":
            _check_origin(request, config)
            check_size(request)
        return await handler(request)
    except Unavailable as error:
        return message_page("The database is unavailable", str(error), 503)
    except UserError as error:
        return message_page("That did not work", str(error), 400)
    except web.HTTPClientError as error:
        reason = error.text or ""
        if error is request.match_info.http_exception:
            reason = "There is no such page here."
        # Someone who opens their link a second time may well still be signed in.
        way_back = COOKIE in request.cookies and error.status != 401
        return message_page(error.reason.capitalize(), reason, error.status, way_back=way_back)


def check_size(request: web.Request) -> None:
    """Refuse before reading. A body of unstated length is cut off by aiohttp."""
    size = request.content_length or 0
    if size > MAX_BODY_BYTES:
        text = f"The request has {size:,} bytes, and the limit is {MAX_BODY_BYTES:,}."
        raise web.HTTPRequestEntityTooLarge(MAX_BODY_BYTES, size, text=text)


def same_secret(given: str, expected: str) -> bool:
    return hmac.compare_digest(*(s.encode(errors="surrogatepass") for s in (given, expected)))


def host_name(request: web.Request) -> str:
    try:
        return urlsplit(f"//{request.host}").hostname or ""
    except ValueError:
        return ""


def is_proxied(request: web.Request) -> bool:
    return "Forwarded" in request.headers or "X-Forwarded-For" in request.headers


def is_direct(host: str) -> bool:
    """Whether a name reaches this server without DNS, which a hostile site could point here."""
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return True


def _check_host(request: web.Request, config: WebConfig) -> None:
    host = host_name(request)
    own = (config.host.lower(), urlsplit(config.public_url or "").hostname)
    if not is_direct(host) and host not in own:
        raise web.HTTPMisdirectedRequest(
            text="The dashboard does not answer to this host name. Set web.public_url to use it."
        )


def _check_origin(request: web.Request, config: WebConfig) -> None:
    origin = request.headers.get("Origin")
    if origin and origin != config.public_url and origin.partition("://")[2] != request.host:
        raise web.HTTPForbidden(
            text="This form came from another site, so nothing was done. If the dashboard is "
            "behind a proxy, web.public_url must be the address in your browser."
        )
