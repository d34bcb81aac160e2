"""The bot in a process of its own, watched from outside."""

import asyncio
import re
import sqlite3
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path

from benchmarks import machine
from benchmarks.watched import STALLS_FILE
from bot.store.opening import DATABASE_FILE

_PATIENCE_SECONDS = 120


@dataclass
class BotProcess:
    folder: Path
    process: asyncio.subprocess.Process
    started: float
    seconds_to_connect: float = 0

    @property
    def log(self) -> str:
        return (self.folder / "log.txt").read_text()

    async def says(self, pattern: str) -> re.Match[str]:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not (found := re.search(pattern, self.log)):
            self._check(deadline, pattern)
            await asyncio.sleep(0.01)
        return found

    async def address(self) -> str:
        return (await self.says(r"The dashboard is at (\S+);"))[1]

    async def connects(self) -> None:
        """And then waits until it has looked for missed messages in every server."""
        await self.says("Connected to Discord")
        self.seconds_to_connect = time.monotonic() - self.started
        deadline, used = time.monotonic() + _PATIENCE_SECONDS, 0.0
        while (now := machine.cpu_seconds(self.process.pid)) - used > 0.035:
            self._check(deadline, "the bot to fall idle")
            used = now
            await asyncio.sleep(0.5)

    def committed(self) -> int:
        """The messages whose decision is in the database."""
        with closing(sqlite3.connect(self.folder / "data" / DATABASE_FILE)) as db:
            [(count,)] = db.execute("SELECT total(messages) FROM counters")
        return int(count)

    async def commits(self, count: int, every: float = 0.01) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while await asyncio.to_thread(self.committed) < count:
            self._check(deadline, f"{count:,} decisions")
            await asyncio.sleep(every)

    def longest_stall(self, since: float) -> float:
        """In seconds. Those under 5 ms count as none."""
        lines = (self.folder / STALLS_FILE).read_text().splitlines()
        stalls = (map(float, line.split()) for line in lines)
        return max((late for due, late in stalls if due >= since), default=0)

    def _check(self, deadline: float, awaited: str) -> None:
        if self.process.returncode is not None or time.monotonic() > deadline:
            raise RuntimeError(f"Gave up waiting for {awaited}. The bot's log:\n{self.log}")


@asynccontextmanager
async def bot_process(
    folder: Path, secrets: dict[str, str], *, one_core: bool = False
) -> AsyncIterator[BotProcess]:
    with (folder / "log.txt").open("w") as log:
        started = time.monotonic()
        process = await machine.start_python(
            *("-m", "benchmarks.watched"),
            folder=folder,
            output=log,
            one_core=one_core,
            variables=secrets,
        )
        bot = BotProcess(folder, process, started)
        try:
            yield bot
            if "Traceback" in bot.log:
                raise RuntimeError(f"The bot met a fault:\n{bot.log}")
        finally:
            if process.returncode is None:
                process.kill()
            await process.wait()
