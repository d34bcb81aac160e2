"""The X adapter and the moderation core, on the real tweepy, against the fake X."""

import asyncio
import logging
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from datetime import date, timedelta

import pytest

from bot import clock
from bot.config import Config
from bot.domain.message import Person
from bot.moderation import worker
from bot.moderation.account import deeds
from bot.moderation.core import open_moderation
from bot.platforms.x import failures, posts, service
from bot.platforms.x.intake import FEED
from bot.store import cases, counters
from bot.store.opening import open_database
from bot.store.x import spend_today
from tests.fakes.x import FakeX
from tests.support import SECRET_KEY, ScriptedClassifier, eventually


class Bot:
    def __init__(self, x, data_dir, database_url):
        self.x = x
        self.database_url = database_url
        self.data_dir = data_dir
        self.moderation = None
        self._stack = AsyncExitStack()

    async def start(self, secrets=None, classifier=None, **settings):
        x = {"api_url": self.x.api_url, **settings}
        self.config = Config(data_dir=self.data_dir, database_url=self.database_url, x=x)
        secrets = {"HATESCREEN_SECRET_KEY": SECRET_KEY, **(secrets or self.x.bearer)}
        self.moderation = await self._stack.enter_async_context(
            open_moderation(self.config, secrets, classifier or ScriptedClassifier())
        )
        self.task = asyncio.create_task(service.serve(self.config, secrets, self.moderation))
        for task in (self.task, asyncio.create_task(self.moderation.run())):
            self._stack.push_async_callback(_cancel, task)

    async def stream(self, **settings):
        await self.start(**{"keywords": ["people"], **settings})
        await self.x.connected()

    async def protect(self, **settings):
        polls = len(self.x.calls("mentions"))
        defaults = {"mode": "enforce", "mentions_budget_usd": 1}
        await self.start(self.x.secrets, **(defaults | settings))
        await eventually(lambda: len(self.x.calls("mentions")) > polls)

    async def stop(self):
        if self.moderation:
            await self.moderation.drain()
        await self._stack.aclose()
        self.moderation = None
        await eventually(lambda: self.x.stream is None)

    async def cases(self):
        return [case async for case in cases.stream(self.moderation.db, cases.CaseFilter())]

    async def counted(self):
        async with self.moderation.db.read() as conn:
            totals = await counters.totals(conn, FEED, date.min)
        return sum(count.messages for count in totals.values())

    async def judged(self, count, seconds=30):
        """Wait until just this many posts have been counted and acted on."""

        async def enough():
            return await self.counted() >= count

        await eventually(enough, seconds)
        await self.moderation.drain()
        assert await self.counted() == count

    async def case_on(self, post):
        async def find():
            return [case for case in await self.cases() if case.message_id == post.id]

        await eventually(find)
        await self.moderation.drain()
        [case] = await find()
        return case

    async def deeds(self, case):
        return deeds(await self.moderation.files.open(case))

    async def rule(self, case, ruling):
        case = await self.moderation.files.get(case.id)
        await self.moderation.reviews.rule(case.id, case.revision, ruling, Person("1", "operator"))
        await self.moderation.drain()

    async def spend(self):
        async with self.moderation.db.read() as conn:
            return {each.meter.value: each for each in await spend_today(conn, self.config.x)}


async def _cancel(task):
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)


@pytest.fixture
def skip_ahead(monkeypatch):
    """Move the clock that the bot and the fake share. It starts early in a UTC day."""
    real = clock.now
    offset = real().replace(hour=1) - real()

    def skip(**span):
        nonlocal offset
        offset += timedelta(**span)

    monkeypatch.setattr(clock, "now", lambda: real() + offset)
    return skip


@pytest.fixture
async def x(skip_ahead):
    async with FakeX() as x:
        yield x


@pytest.fixture(scope="session")
def blank_data_dir(tmp_path_factory):
    """Copying a database is far quicker than migrating a new one."""
    config = Config(data_dir=tmp_path_factory.mktemp("blank"))

    async def create():
        async with open_database(config, {"HATESCREEN_SECRET_KEY": SECRET_KEY}):
            pass

    with ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, create()).result()
    return config.data_dir


@pytest.fixture
async def bot(x, blank_data_dir, database_url, tmp_path, monkeypatch, caplog):
    """Not started. All its waits but the hourly one are cut short."""

    async def pause(seconds):
        await asyncio.sleep(0.03 if seconds < 3600 else seconds)

    monkeypatch.setattr(failures, "pause", pause)
    monkeypatch.setattr(worker, "_POLL_SECONDS", 0.1)
    caplog.set_level(logging.INFO, "bot")
    posts.log_once.cache_clear()
    bot = Bot(x, shutil.copytree(blank_data_dir, tmp_path / "data"), database_url)
    yield bot
    await bot.stop()
    traces = [str(record.exc_info[1]) for record in caplog.get_records("call") if record.exc_info]
    # asyncpg leaves this behind when it is cancelled while it connects.
    assert set(traces) <= {"unexpected connection_lost() call"}


@pytest.fixture
def waits(caplog):
    """The seconds that the bot has meant to wait after each failure."""
    return lambda: [r.args[-1] for r in caplog.records if "Trying again" in str(r.msg)]
