"""The real web application on loopback, over `core`, with a directory that tests can edit."""

import re
from contextlib import AsyncExitStack

import pytest
from aiohttp import ClientSession, CookieJar
from aiohttp.test_utils import TestServer
from yarl import URL

from bot.config.web import WebConfig
from bot.errors import UserError
from bot.web import server, sign_in
from bot.web.rights import Rights
from bot.web.site import Site
from tests.bot.harness import HOME, MODERATOR


class Client:
    """One browser's cookies. A reply is read in full, and has its text as `.page`."""

    def __init__(self, session):
        self.session = session

    async def send(self, method, path, **options):
        response = await self.session.request(method, path, **options)
        response.page = await response.text()
        return response

    async def get(self, path, **query):
        return await self.send("GET", path, params=query)

    async def csrf(self):
        return re.search(r'name="csrf" value="(\w+)"', (await self.get("/try")).page)[1]

    async def post(self, path, **fields):
        return await self.send("POST", path, data={"csrf": await self.csrf(), **fields})

    async def rule(self, ruling, *cases, **fields):
        chosen = [f"{case.id}:{case.revision}" for case in cases]
        return await self.post("/rulings", ruling=ruling, case=chosen, **fields)

    async def listed(self, path="/log", **query):
        response = await self.get(path, **query)
        assert response.status == 200, response.page
        return [int(id) for id in re.findall(r'id="case-(\d+)"', response.page)]


class Web:
    key = "a-key-for-the-api"

    def __init__(self, core, config, stack):
        self.core = core
        self.config = config.model_copy(update={"web": WebConfig(public_url="https://mod.test")})
        self.views = {(HOME, MODERATOR.id): None}
        self._stack = stack

    async def moderator_view(self, community, member_id):
        if (community, member_id) not in self.views:
            raise UserError("Only moderators can do that.")
        return self.views[community, member_id]

    async def start(self, api_key=key):
        site = Site(self.config, self.core.moderation, Rights(self), api_key)
        self.server = await self._stack.enter_async_context(TestServer(server.application(site)))

    async def stranger(self):
        session = ClientSession(self.server.make_url(""), cookie_jar=CookieJar(unsafe=True))
        return Client(await self._stack.enter_async_context(session))

    async def link(self):
        return URL(await sign_in.moderator_link(self.core.db, self.config, HOME, MODERATOR)).path

    async def moderator(self, visibility=None):
        self.views[HOME, MODERATOR.id] = visibility
        return await self._enter(await self.link())

    async def operator(self):
        return await self._enter(URL(await sign_in.operator_link(self.core.db, self.config)).path)

    async def _enter(self, link):
        client = await self.stranger()
        origin = {"Origin": str(self.server.make_url(""))}
        assert (await client.send("POST", link, headers=origin)).status == 200
        return client


@pytest.fixture
async def web(core, scratch_config):
    async with AsyncExitStack() as stack:
        web = Web(core, scratch_config, stack)
        await web.start()
        yield web
