"""Start-up, slash commands, jobs and the operator's commands, at one size and ten times that."""

import asyncio
import shutil
import time
from collections.abc import Awaitable
from random import Random
from typing import Any

from benchmarks import history, machine
from benchmarks.run import Run
from benchmarks.servers import Servers, set_up_servers
from bot.jobs import rates
from bot.moderation.core import open_moderation
from tests.fakes.discord import File
from training.evaluation.tables import Table

# A month's cases in the busiest server, servers in all, and the size of a word list.
USUAL = (10_000, 25, 100)
DAYS = 30


async def _in_discord(servers: Servers, words: int) -> dict[str, str]:
    fake, server = servers.fake, servers.all[0]
    admin, member, channel = server.guild.admin, server.members[0], server.guild.general
    cells, last_call = {}, 0.0

    def note(request: Any) -> None:
        nonlocal last_call
        if request.path.startswith(("/interactions", "/webhooks")):
            last_call = time.monotonic()

    async def timed(name: str, interaction: Awaitable[Any]) -> Any:
        started = time.monotonic()
        answer = await interaction
        await asyncio.sleep(0.02)
        stall = 1000 * bot.longest_stall(started)
        remark = f" (a stall of {stall:,.0f})" if stall >= 50 else ""
        cells[name] = f"{1000 * (last_call - started):,.0f} ms{remark}"
        return answer

    fake.before_request = note
    draw = Random(0)
    terms = "\n".join("".join(draw.choices("bdgklmnpraeiou", k=8)) for _ in range(words))
    async with servers.with_bot() as bot:
        cells["Start-up, until every server is ready"] = f"{bot.seconds_to_connect:.1f} s"
        for name, who, options in (
            ("hatecheck", member, {"text": "those people are dreadful, all of them"}),
            ("setup", admin, {"mode": "enforce"}),
            ("flags", admin, {}),
            ("stats", admin, {}),
            ("policy show", admin, {}),
            ("policy sensitivity", admin, {"preset": "strict"}),
            ("words import", admin, {"file": File("words.txt", terms.encode())}),
            ("words add", admin, {"term": "turnip"}),
            ("words list", admin, {}),
            ("appeal", member, {}),
            ("dashboard", admin, {}),
            ("privacy", member, {}),
        ):
            answer = await timed(f"`/{name}`", fake.slash(who, channel, name, **options))
        await timed("`/privacy`, Export", fake.press(member, answer, "Export"))
        question = await fake.press(member, answer, "Erase")
        await timed("`/privacy`, Erase", fake.press(member, question, "Yes, erase"))
    return cells


async def _jobs(run: Run, servers: Servers) -> dict[str, str]:
    async with open_moderation(servers.config, {}, run.classifier) as moderation:
        cells, hourly = {}, rates.jobs(moderation)[0]
        for name, job in (("The hourly rates job", hourly.run), ("Upkeep", moderation.upkeep)):
            started = time.perf_counter()
            await job()
            cells[name] = f"{time.perf_counter() - started:.2f} s"
        return cells


async def _commands(servers: Servers) -> dict[str, str]:
    member = str(servers.all[0].members[1].id)
    cells = {}
    for arguments in (
        ("export", "--output", "cases.csv"),
        ("backup", "--output", "backup.zip"),
        ("erase", "--platform", "discord", "--member", member),
    ):
        cost = await machine.hatescreen(*arguments, folder=servers.folder)
        cells[f"`hatescreen {arguments[0]}`"] = (
            f"{cost.seconds:.1f} s, {cost.peak_megabytes:.0f} MB"
        )
    return cells


async def measure(run: Run) -> list[Table]:
    header, columns = [""], []
    for times in (1, 10):
        cases, count, words = (run.sized(size) * times for size in USUAL)
        async with set_up_servers(run, count) as servers:
            await history.store(servers, run.classifier, cases, DAYS)
            jobs = await _jobs(run, servers)
            # One word is added after the import.
            columns.append(await _in_discord(servers, words - 1) | jobs | await _commands(servers))
        shutil.rmtree(servers.folder)
        header.append(f"{cases:,} cases, {count:,} servers, {words:,} words")
    rows = [[name, *(each[name] for each in columns)] for name in columns[0]]
    return [Table("Other interfaces", header, rows)]
