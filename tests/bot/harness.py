"""Moderation on a real database, with a platform that only records what it is asked."""

import asyncio
import itertools
from collections import defaultdict
from contextlib import asynccontextmanager
from typing import NamedTuple

import pytest
from click.testing import CliRunner

from bot.cli import main
from bot.config import load_config
from bot.domain.case import Posted
from bot.domain.message import CommunityId, Message, Part, Person, Place
from bot.moderation.core import open_moderation
from bot.store import actions, cases, strikes
from bot.store.columns import member_key
from bot.store.schema import metadata
from tests.support import SECRET_KEY, ScriptedClassifier

HOME = CommunityId("discord", "1")
ELSEWHERE = CommunityId("discord", "2")
GENERAL = Place("10", "general")
ALICE = Person("700000000000000001", "alice-the-author")
BOB = Person("700000000000000002", "bob-the-bystander")
MODERATOR = Person("700000000000000003", "mo-the-moderator")
ONLY_SQLITE = pytest.mark.parametrize("database_url", [None], ids=["sqlite"])
SECRETS = {"HATESCREEN_SECRET_KEY": SECRET_KEY}

_ids = itertools.count(1000)


def message(text, author=ALICE, **fields):
    defaults = {"community": HOME, "place": GENERAL, "id": str(next(_ids)), "parts": (Part(text),)}
    return Message(author=author, **defaults | fields)


class Gate(NamedTuple):
    reached: asyncio.Event
    opened: asyncio.Event


class RecordingPlatform:
    delete_limit = 100

    def __init__(self):
        # By the name of the call: what each success was about, how often it was tried, and
        # what its next tries raise.
        self.made = defaultdict(list)
        self.tries = defaultdict(int)
        self.failures = defaultdict(list)
        self.order = []
        self._gates = {}

    def hold(self, call):
        """The next such call stays in flight until its gate is opened."""
        gate = self._gates[call] = Gate(asyncio.Event(), asyncio.Event())
        return gate

    @property
    def deleted(self):
        return [message_id for batch in self.made["delete"] for message_id in batch]

    async def _call(self, name, about):
        self.tries[name] += 1
        if gate := self._gates.pop(name, None):
            gate.reached.set()
            await gate.opened.wait()
        if self.failures[name]:
            raise self.failures[name].pop(0)
        self.made[name].append(about)
        self.order.append(name)
        return Posted("99", f"{name}-{next(_ids)}")

    async def delete(self, cases):
        await self._call("delete", [case.message_id for case in cases])

    async def restore(self, case):
        return await self._call("restore", case.message_id)

    async def timeout(self, case, until):
        await self._call("timeout", (case.member.id, until))

    async def lift_timeout(self, case, until):
        await self._call("lift", (case.member.id, until))

    async def notify(self, case, notice, community, *, by_dm):
        posted = await self._call("dm" if by_dm else "notice", notice)
        return None if by_dm else posted

    async def retract(self, posted):
        await self._call("retract", posted.message_id.partition("-")[0])

    async def show_card(self, file, community):
        posted = await self._call("card", file.case)
        return file.case.card or posted

    async def show_raid(self, raid, tally, community):
        posted = await self._call("raid", (raid, tally))
        return raid.alert or posted

    async def announce(self, announcement, community):
        await self._call("announce", announcement.title)


@asynccontextmanager
async def running_core(config, skip):
    """What one process runs. On leaving, it raises whatever crashed in it."""
    async with open_moderation(config, SECRETS, ScriptedClassifier()) as moderation:
        parts = (moderation.pipeline, moderation.worker)
        tasks = [asyncio.create_task(part.run()) for part in parts]
        try:
            yield Core(moderation, skip)
        finally:
            crashed = [task for task in tasks if task.done()]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        for task in crashed:
            task.result()


async def contents(db):
    """Every table's rows."""
    async with db.read() as conn:
        return {
            name: sorted(map(repr, await conn.execute(table.select())))
            for name, table in metadata.tables.items()
        }


class Core:
    """One running `Moderation`, and what tests ask of it."""

    def __init__(self, moderation, skip):
        self.moderation = moderation
        self.db = moderation.db
        self.platform = moderation.worker.platforms["discord"] = RecordingPlatform()
        self._skip = skip

    async def configure(self, community=HOME, **fields):
        known = await self.moderation.communities.update(community)
        settings = known.settings.changed(**fields)
        return await self.moderation.communities.update(community, settings=settings)

    def submit(self, *messages):
        for each in messages:
            self.moderation.pipeline.submit(each)

    async def post(self, text, author=ALICE, **fields):
        """Returns the newest case, once all that is due has been done."""
        self.submit(message(text, author, **fields))
        await self.settle()
        return await self.newest()

    async def settle(self, **time_passing):
        self._skip(**time_passing)
        await asyncio.wait_for(self.moderation.drain(), 30)

    async def rule(self, case, ruling):
        """Does not wait for the steps that follow."""
        revision = (await self.moderation.files.get(case.id)).revision
        return await self.moderation.reviews.rule(case.id, revision, ruling, MODERATOR)

    async def cases(self):
        return [case async for case in cases.stream(self.db, cases.CaseFilter())]

    async def newest(self):
        return next(reversed(await self.cases()), None)

    async def step(self, case, kind):
        async with self.db.read() as conn:
            [step] = [step for step in await actions.of_case(conn, case.id) if step.kind is kind]
        return step

    async def strikes(self, member=ALICE, community=HOME):
        async with self.db.read() as conn:
            return len(await strikes.live(conn, member_key("discord", member.id), community))


def write_config(folder, database_url=None):
    folder.mkdir(exist_ok=True)
    (folder / "config.yaml").write_text(f"data_dir: data\ndatabase_url: {database_url or ''}")
    return load_config(folder / "config.yaml")


async def hatescreen(folder, *arguments, secrets=SECRETS):
    """Run a command on `folder`/data, as another process would."""
    if not (folder / "config.yaml").exists():
        write_config(folder)
    arguments = [*arguments, "--config", str(folder / "config.yaml")]
    return await asyncio.to_thread(CliRunner().invoke, main, arguments, env=secrets)
