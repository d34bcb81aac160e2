"""FakeX: the state, the loopback server around it, and a test's controls."""

import itertools
import json
from collections import Counter, defaultdict, deque
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from aiohttp import web

from bot import clock
from tests.support import eventually

from .auth import is_signed
from .posts import Post
from .queries import compile_query
from .routes import ROUTES, Refusal

_WINDOW_SECONDS = 15 * 60
_matcher = cache(compile_query)


class Call(NamedTuple):
    route: str
    query: dict
    body: dict | None


class FakeX:
    account_id = "1000"

    def __init__(self):
        self.bearer = {"X_BEARER_TOKEN": "fake%2Bbearer-token"}
        self.secrets = {
            **self.bearer,
            "X_API_KEY": "fake-api-key",
            "X_API_SECRET": "fake-api-secret",
            "X_ACCESS_TOKEN": f"{self.account_id}-fake-access-token",
            "X_ACCESS_SECRET": "fake-access-secret",
        }
        self.posts, self.rules = {}, {}
        self.hidden, self.muted = set(), set()
        # Every post or user sent, repeats included.
        self.billed = Counter()
        self.requests, self.refused, self.crashes = [], [], []
        self.limits = {name: route.limit for name, route in ROUTES.items()}
        self.stream, self.stream_fields = None, set()
        self.has_stale_connection = False
        self._ids = map(str, itertools.count(1_900_000_000_000_000_000))
        self._faults = defaultdict(deque)
        self._windows = {}
        self.own_post = self.post("Good morning", author=self.account_id)

    async def __aenter__(self):
        app = web.Application()
        for name, route in ROUTES.items():
            app.router.add_route(route.method, route.path, partial(self._handle, name))
        self._runner = web.AppRunner(
            app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.api_url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *error):
        self.drop()
        await self._runner.cleanup()
        assert not self.crashes

    def now(self):
        return clock.now()

    @property
    def own_replies(self):
        return [p for p in self.posts.values() if p.author == self.account_id and p.parent]

    def calls(self, route):
        return [call for call in self.requests if call.route == route]

    async def connected(self, seconds=30):
        await eventually(lambda: self.stream is not None, seconds)

    def add_rule(self, value, tag=None):
        id = next(self._ids)
        self.rules[id] = {"id": id, "value": value} | ({"tag": tag} if tag else {})
        return id

    def post(self, text, author="2000", parent=None, mentions=(), **more):
        mentioned = frozenset([*mentions, *([parent.author] if parent else [])])
        post = Post(next(self._ids), text, author, self.now(), parent, mentions=mentioned, **more)
        return self._publish(post)

    def reply(self, text, author="2000"):
        return self.post(text, author, parent=self.own_post)

    def edit(self, post, text):
        return self._publish(replace(post, id=next(self._ids), text=text, created_at=self.now()))

    def deliver(self, post):
        """Stream it, if it matches and anyone is connected."""
        rules = [rule for rule in self.rules.values() if _matcher(rule["value"])(post)]
        if rules and self.stream:
            self.billed["posts"] += 1
            matching = [{k: v for k, v in rule.items() if k != "value"} for rule in rules]
            self.send({"data": post.as_json(self.stream_fields), "matching_rules": matching})

    def send(self, line):
        raw = line if isinstance(line, bytes) else json.dumps(line).encode()
        self.stream.put_nowait(raw + b"\r\n")

    def drop(self, *, abort=False):
        """End the stream once its lines are sent: properly, or by cutting the connection."""
        if self.stream:
            self.stream.put_nowait("abort" if abort else "close")
        self.stream = None

    def fail(self, route, *answers):
        """Each is a status, or an aiohttp response. A 5xx is an HTML page, as from X's edge."""
        self._faults[route].extend(answers)

    def heal(self):
        self._faults.clear()

    def _publish(self, post):
        post.history.append(post.id)
        self.posts[post.id] = post
        self.deliver(post)
        return post

    async def _handle(self, name, request):
        body = await request.json() if request.can_read_body else None
        self.requests.append(Call(name, dict(request.query), body))
        headers = {}
        try:
            if self._faults[name]:
                return _fault(self._faults[name].popleft())
            self._admit(name, request, headers)
            answer = await ROUTES[name].handler(self, request, body)
        except Refusal as refusal:
            self.refused.append((name, refusal.status))
            return web.json_response(refusal.body, status=refusal.status, headers=headers)
        except Exception as error:
            self.crashes.append(error)
            raise
        return web.json_response(answer, headers=headers) if isinstance(answer, dict) else answer

    def _admit(self, name, request, headers):
        given = request.headers.get("Authorization")
        if given == f"Bearer {self.bearer['X_BEARER_TOKEN']}":
            caller = "app"
        elif is_signed(request, self.secrets):
            caller = "user"
        else:
            # Some of X's errors do repeat the token.
            token = given.removeprefix("Bearer ") if given.startswith("Bearer ") else ""
            raise Refusal(401, f"Invalid or expired token {token}")
        if caller not in ROUTES[name].callers:
            raise Refusal(403, "Unsupported authentication for this endpoint.")
        if request.body_exists and request.content_type != "application/json":
            raise Refusal(400, "Requests with bodies must be application/json.")
        if unknown := set(request.query) - ROUTES[name].parameters:
            raise Refusal(400, f"unknown parameters {unknown}")
        self._count(name, headers)

    def _count(self, name, headers):
        now = int(self.now().timestamp())
        reset, used = self._windows.get(name, (0, 0))
        if reset <= now:
            reset, used = now + _WINDOW_SECONDS, 0
        self._windows[name] = (reset, used + 1)
        headers["x-rate-limit-reset"] = str(reset)
        headers["x-rate-limit-remaining"] = str(max(self.limits[name] - used - 1, 0))
        if used >= self.limits[name]:
            raise Refusal(429, "Too Many Requests")


def _fault(answer):
    if not isinstance(answer, int):
        return answer
    if answer >= 500:
        return web.Response(status=answer, text="<h1>Over capacity</h1>", content_type="text/html")
    return web.json_response({"title": "Refused", "detail": "A planted fault."}, status=answer)
