"""FakeDiscord: the state, the loopback server around it, and a test's controls."""

import asyncio
import inspect
import time

from aiohttp import web

from .channels import Channel
from .errors import Refusal
from .gateway import Gateway
from .guilds import Guild
from .interactions import Interacting
from .people import User
from .rate_limits import too_fast
from .rest import PREFIX, ROUTES, Fault, Rest, outcome

CONTENT_INTENT_FLAG = 1 << 19


class FakeDiscord(Interacting):
    def __init__(self, *, content_intent=True, rate_limits=None, shard_count=1):
        self.token = "fake-discord-token"
        self.content_intent = content_intent
        self.rate_limits = rate_limits
        self.interaction_deadline = 3.0
        self.timeout = 30.0
        self.before_request = None

        self.users, self.guilds, self.channels, self.files = {}, {}, {}, {}
        self.commands, self.guild_commands, self.interactions, self.nonces = [], {}, {}, {}
        self.requests, self.refused, self.unknown, self.downloads = [], [], [], []
        self.crashes = []
        self.bot = User(self, "hatescreen", bot=True)
        self.operator = User(self, "operator")
        self.gateway = Gateway(self, shard_count)
        self._rest = Rest(self)
        self._dms = {}

    async def __aenter__(self):
        app = web.Application(client_max_size=128 * 1024 * 1024)
        app.router.add_get("/gateway", self.gateway.serve)
        self._rest.add_routes(app.router)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        port = self._runner.addresses[0][1]
        self.origin = f"http://127.0.0.1:{port}"
        self.api_url = self.origin + PREFIX
        self.gateway_url = f"ws://127.0.0.1:{port}/gateway"
        return self

    async def __aexit__(self, *error):
        await self.gateway.drop()
        await self._runner.cleanup()
        self._raise_any_crash()

    @property
    def application_flags(self):
        return CONTENT_INTENT_FLAG if self.content_intent else 0

    @property
    def joined_guilds(self):
        return [guild for guild in self.guilds.values() if guild.me]

    def add_guild(self, name="Test server", *, with_bot=True, shard=0):
        guild = Guild(self, name, (shard, self.gateway.shard_count))
        self.guilds[guild.id] = guild
        if with_bot:
            guild.add_bot()
        return guild

    def dm_channel(self, user):
        if user not in self._dms:
            self._dms[user] = Channel(self, None, f"DM with {user.name}", "dm", owner=user)
        return self._dms[user]

    def calls(self, route):
        _check_route(route)
        return [request for request in self.requests if request.route == route]

    def fail(self, route, status=None, *, code=0, times=1, after_serving=False, retry_after=0.05):
        refusal = too_fast(retry_after) if status == 429 else Refusal(code, status)
        self._inject(route, Fault(refusal, after_serving=after_serving), times)

    def slow(self, route, seconds, *, times=1):
        self._inject(route, Fault(delay=seconds), times)

    def _inject(self, route, fault, times):
        _check_route(route)
        self._rest.faults[route].extend([fault] * times)

    def heal(self):
        self._rest.faults.clear()

    async def connected(self):
        shards = self.gateway.shard_count
        await self.until(lambda: len(self.gateway.connected_shards) >= shards, "the bot to connect")

    async def until(self, predicate, what=None, *, timeout=None):
        """Wait for `predicate`, plain or async, to give something true, and return that."""
        __tracebackhide__ = True
        timeout = timeout or self.timeout
        deadline, pause = time.monotonic() + timeout, 0.001
        while True:
            self._raise_any_crash()
            if result := await outcome(predicate()):
                return result
            if time.monotonic() > deadline:
                what = what or inspect.getsource(predicate).strip()
                raise AssertionError(f"waited {timeout} s for {what}\n{self.report()}")
            await asyncio.sleep(pause)
            pause = min(pause * 1.5, 0.02)

    def report(self):
        """What the bot has been doing, for a failure's message."""
        lines = [f"connected shards: {sorted(self.gateway.connected_shards)}"]
        logs = {"requests": self.requests, "refused": self.refused, "unknown routes": self.unknown}
        for name, log in logs.items():
            lines += [f"{name}: {len(log)}", *(f"  {entry}" for entry in log[-8:])]
        return "\n".join(lines)

    def _raise_any_crash(self):
        if self.crashes:
            raise self.crashes.pop(0)


def _check_route(route):
    names = sorted({handler.__name__ for *_, handler in ROUTES})
    if route not in names:
        raise ValueError(f"no route {route!r}: choose from {names}")
