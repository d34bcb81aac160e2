"""How soon input that is just past a limit is refused."""

import os
import time

from aiohttp import ClientSession

from benchmarks import api, machine
from benchmarks.bot_process import bot_process
from benchmarks.run import Run
from bot.tables.read import MAX_FILE_BYTES, MAX_LINE_CHARACTERS
from bot.web.guards import MAX_BODY_BYTES
from bot.web.scoring import MAX_TEXT_BYTES
from classifier import MAX_CHARS
from training.evaluation.tables import Table
from training.refit.gather import MAX_EXAMPLES


async def measure(run: Run) -> list[Table]:
    folder = run.new_install(web={"port": 0})
    (folder / "text.txt").write_text("a" * (MAX_CHARS + 1))
    (folder / "line.txt").write_text("a" * (MAX_LINE_CHARACTERS + 1))
    (folder / "file.txt").touch()
    os.truncate(folder / "file.txt", MAX_FILE_BYTES + 1)
    examples = (f"text {number},{number % 2}\n" for number in range(MAX_EXAMPLES + 1))
    (folder / "examples.csv").write_text("text,label\n" + "".join(examples))

    seconds = {}
    for name, command in {
        "`check`, a text": ("bot", "check", "a" * (MAX_CHARS + 1)),
        **{
            f"`scan`, a {part}": ("bot", "scan", f"{part}.txt") for part in ("text", "line", "file")
        },
        "Retraining, examples": ("training.retrain", "--examples", "examples.csv"),
    }.items():
        seconds[name] = (await machine.run_python("-m", *command, folder=folder, status=1)).seconds
    async with (
        bot_process(folder, {"HATESCREEN_API_KEY": api.KEY}) as bot,
        ClientSession(await bot.address()) as session,
    ):
        for name, size, status in (("text", MAX_TEXT_BYTES, 400), ("body", MAX_BODY_BYTES, 413)):
            started = time.perf_counter()
            async with session.post(api.PATH, json=api.request_for("a" * (size + 1))) as answer:
                seconds[f"The API, a {name}"] = time.perf_counter() - started
                if answer.status != status:
                    raise RuntimeError(f"The API answered {answer.status}, not {status}.")
    rows = [[name, f"{1000 * each:,.0f}"] for name, each in seconds.items()]
    return [Table("Refusing input past its limit", ["", "ms, with a command's start"], rows)]
