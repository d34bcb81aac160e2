"""What every REST call passes through: the log, the token, injected faults and rate limits."""

import asyncio
import inspect
from collections import defaultdict, deque
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import unquote

import orjson
from aiohttp import web

from . import routes_account, routes_guilds, routes_interactions, routes_messages
from .errors import Refusal, require_length
from .messages import File
from .rate_limits import RateLimits

PREFIX = "/api/v10"
# Interactions carry their own token, and are exempt from the bot's rate limits.
UNMETERED = routes_interactions.ROUTES
ROUTES = [*routes_account.ROUTES, *routes_guilds.ROUTES, *routes_messages.ROUTES, *UNMETERED]


@dataclass
class Request:
    route: str
    method: str
    path: str
    ids: dict  # the path's parts: {"channel": 1, "message": 2}
    query: dict
    reason: str  # for the audit log
    body: dict | list = field(default_factory=dict)
    files: list = field(default_factory=list)
    status: int | None = None  # None until it is answered
    error: dict | None = None

    @property
    def code(self):
        return self.error and self.error["code"]

    def __repr__(self):
        return f"<{self.route} {self.method} {self.path:.80} {self.status} {self.error or ''}>"


@dataclass
class Fault:
    refusal: Refusal | None = None
    delay: float = 0.0
    after_serving: bool = False


async def outcome(value):
    """The result of a callback, whether or not it was async."""
    return await value if inspect.isawaitable(value) else value


class Rest:
    def __init__(self, fake):
        self.fake = fake
        self.faults = defaultdict(deque)
        self._rate_limits = RateLimits()
        self._unmetered = {handler for *_, handler in UNMETERED}

    def add_routes(self, router):
        for method, path, handler in ROUTES:
            router.add_route(method, PREFIX + path, partial(self._serve, handler))
        router.add_get(r"/attachments/{id:\d+}/{name}", self._download)
        router.add_route("*", "/{anything:.*}", self._unknown)

    async def _serve(self, handler, http):
        request = await _read(handler.__name__, http)
        self.fake.requests.append(request)
        headers = {}
        try:
            if handler not in self._unmetered:
                if http.headers.get("Authorization") != f"Bot {self.fake.token}":
                    raise Refusal(status=401, message="401: Unauthorized")
                if self.fake.rate_limits:
                    headers = self._rate_limits.admit(request, self.fake.rate_limits)
            reply = await self._run(handler, request)
            request.status = 204 if reply is None else 200
        except Refusal as refusal:
            request.status, request.error = refusal.status, refusal.body
            reply, headers = refusal.body, headers | refusal.headers
            self.fake.refused.append(request)
        except Exception as crash:  # in a test's hook or in the fake itself: the test must fail
            self.fake.crashes.append(crash)
            raise
        return _response(request.status, reply, headers)

    async def _run(self, handler, request):
        if self.fake.before_request:
            await outcome(self.fake.before_request(request))
        queued = self.faults[request.route]
        fault = queued.popleft() if queued else Fault()
        if fault.delay:
            await asyncio.sleep(fault.delay)
        if fault.refusal and not fault.after_serving:
            raise fault.refusal
        require_length("reason", request.reason, 512)
        reply = handler(self.fake, request)
        if fault.refusal:
            raise fault.refusal
        return reply

    async def _download(self, http):
        file = self.fake.files.get(int(http.match_info["id"]))
        if file is None:
            raise web.HTTPNotFound
        self.fake.downloads.append(file)
        return web.Response(body=file.data)

    async def _unknown(self, http):
        self.fake.unknown.append(f"{http.method} {http.path}")
        return _response(404, {"code": 0, "message": "404: Not Found"}, {})


def _response(status, reply, headers):
    if reply is None:
        return web.Response(status=status, headers=headers)
    # discord.py parses a body only if its content type has no charset.
    headers = {**headers, "Content-Type": "application/json"}
    return web.Response(status=status, body=orjson.dumps(reply), headers=headers)


async def _read(route, http):
    request = Request(
        route,
        http.method,
        http.path.removeprefix(PREFIX),
        {name: int(part) if part.isdigit() else part for name, part in http.match_info.items()},
        dict(http.query),
        unquote(http.headers.get("X-Audit-Log-Reason", "")),
    )
    if http.content_type == "multipart/form-data":
        async for part in await http.multipart():
            if part.name == "payload_json":
                request.body = orjson.loads(await part.read())
            else:
                request.files.append(File(part.filename, bytes(await part.read())))
        listed = request.body.get("data", request.body).get("attachments", ())
        descriptions = {str(entry["id"]): entry.get("description") for entry in listed}
        for index, file in enumerate(request.files):
            file.description = descriptions.get(str(index))
    elif http.can_read_body:
        request.body = orjson.loads(await http.read())
    return request
