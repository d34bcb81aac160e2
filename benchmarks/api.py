"""The scoring API, over loopback, with one text in each request."""

import asyncio
import time
from collections.abc import Iterator, Sequence

from aiohttp import ClientSession

from benchmarks.bot_process import bot_process
from benchmarks.chat import Times
from benchmarks.run import Run
from training.evaluation.tables import Table

KEY = "a-key-for-the-benchmark"
PATH = f"/v1alpha1/comments:analyze?key={KEY}"
CLIENTS = 16


def request_for(text: str) -> dict[str, object]:
    return {"comment": {"text": text}, "requestedAttributes": {"IDENTITY_ATTACK": {}}}


async def _seconds_each(session: ClientSession, texts: Sequence[str], clients: int) -> float:
    async def ask(shared: Iterator[str]) -> None:
        for text in shared:
            async with session.post(PATH, json=request_for(text), raise_for_status=True) as answer:
                await answer.read()

    started, shared = time.perf_counter(), iter(texts)
    await asyncio.gather(*(ask(shared) for _ in range(clients)))
    return (time.perf_counter() - started) / len(texts)


async def _times(run: Run, clients: int, every: int) -> Times:
    folder = run.new_install(web={"port": 0})
    async with (
        bot_process(folder, {"HATESCREEN_API_KEY": KEY}, one_core=True) as bot,
        ClientSession(await bot.address()) as session,
    ):
        await _seconds_each(session, run.chat.warm_up, clients)
        sets = run.chat.sets.items()
        return {name: await _seconds_each(session, texts[::every], clients) for name, texts in sets}


async def measure(run: Run) -> list[Table]:
    rows = [
        *run.against_detoxify(f"HTTP API, {CLIENTS} clients", await _times(run, CLIENTS, 1), 30),
        *run.against_detoxify("HTTP API, one client", await _times(run, 1, 3), 30),
    ]
    return [Table("The API: requests a second on one core", run.chat.header, rows)]
