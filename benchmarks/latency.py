"""From a message to its delete call, at a steady rate, under Discord's rate limits."""

import asyncio
import time
from collections.abc import Sequence
from itertools import cycle
from random import Random
from typing import Any

import numpy as np

from benchmarks import costly
from benchmarks.bot_process import BotProcess
from benchmarks.run import Run
from benchmarks.servers import Servers, set_up_servers
from classifier.verdict import Action
from training.evaluation.tables import Figure, Table

RATE, SECONDS, SERVERS = 200, 40, 2500
# One message in this many is hateful: far more than in real chat, to give a 99th percentile.
HATEFUL_EVERY = 33
COSTLY_EVERY_SECONDS = 2
_HEADER = ["Deletions", "Median ms", "p99 ms", "Worst ms", "Longest stall of the event loop, ms"]


def _deletable(run: Run) -> list[str]:
    rows = run.corpora.rows(*(("dynahate", "dev") if run.dev else ("hatecheck", "test")))
    texts = list({row.text: None for row in rows if row.is_hate and len(row.text) < 200})
    Random(0).shuffle(texts)
    verdicts = run.classifier.classify_many(texts[:800])
    return [t for t, v in zip(texts, verdicts, strict=False) if v.action is Action.DELETE]


async def _steady(run: Run, servers: Servers, bot: BotProcess, hateful: list[str]) -> list[float]:
    """Each deletion's wait, from the moment at which its message was due. None is in server 0."""
    posted: dict[int, float] = {}
    called: dict[int, float] = {}

    def note(request: Any) -> None:
        if request.route in ("delete_message", "bulk_delete"):
            for id in request.body.get("messages") or [request.ids["message"]]:
                called.setdefault(int(id), time.monotonic())

    servers.fake.before_request = note
    everyday, hate, others = run.chat.endless(), cycle(hateful), cycle(servers.all[1:])
    started = time.monotonic()
    for number in range(RATE * run.sized(SECONDS, least=2)):
        due = started + number / RATE
        await asyncio.sleep(due - time.monotonic())
        if number % HATEFUL_EVERY:
            servers.post(next(everyday))
        else:
            posted[servers.post(next(hate), next(others)).id] = due
    await servers.fake.until(lambda: posted.keys() <= called.keys(), "every delete call")
    await bot.commits(servers.posted)
    return [called[id] - due for id, due in posted.items()]


def _row(run: Run, name: str, waits: Sequence[float], stall: float) -> list[str]:
    median, p99, worst = 1000 * np.percentile(waits, [50, 99, 100])
    run.figures += [
        Figure(f"Message to delete call{name}: p99, ms", p99, at_most=100, style=".0f"),
        Figure(f"Longest stall of the event loop{name}, ms", 1000 * stall, at_most=50, style=".0f"),
    ]
    return [f"{value:,.0f}" for value in (len(waits), median, p99, worst, 1000 * stall)]


async def ordinary(run: Run) -> list[Table]:
    hateful = _deletable(run)
    async with set_up_servers(run, SERVERS, rate_limits=1) as servers, servers.with_bot() as bot:
        started = time.monotonic()
        waits = await _steady(run, servers, bot, hateful)
        row = _row(run, "", waits, bot.longest_stall(started))
    title = f"Message to delete call, at {RATE} messages a second in {SERVERS:,} servers"
    return [Table(title, _HEADER, [row])]


async def beside_costly(run: Run) -> list[Table]:
    hateful, draw = _deletable(run), Random(0)
    kinds = costly.kinds(hateful)
    pieces = cycle(kinds.values())
    count = run.sized(SECONDS // COSTLY_EVERY_SECONDS, least=2)
    prepared = [costly.message(next(pieces), draw) for _ in range(count)]
    async with set_up_servers(run, SERVERS, rate_limits=1) as servers, servers.with_bot() as bot:

        async def keep_posting() -> None:
            for content, parts in prepared:
                servers.post(content, servers.all[0], **parts)
                await asyncio.sleep(COSTLY_EVERY_SECONDS)

        started = time.monotonic()
        waits, _ = await asyncio.gather(_steady(run, servers, bot, hateful), keep_posting())
        row = _row(run, ", beside costly messages", waits, bot.longest_stall(started))
        alone = []
        for name, piece in kinds.items():
            content, parts = costly.message(piece, draw)
            await bot.commits(servers.posted)
            started = time.monotonic()
            servers.post(content, servers.all[0], **parts)
            await bot.commits(servers.posted)
            alone.append([name, f"{1000 * (time.monotonic() - started):,.0f}"])
    title = f"The same, while another server gets a costly message every {COSTLY_EVERY_SECONDS} s"
    return [
        Table(title, _HEADER, [row]),
        Table("A costly message alone", ["Filled with", "To its decision, ms"], alone),
    ]
