"""`hatescreen scan` and `hatescreen check`, from the start of the process to its exit."""

from collections.abc import Iterable
from itertools import islice
from statistics import median

from benchmarks import machine, peers
from benchmarks.chat import MIX
from benchmarks.run import Run
from bot.tables import write_table
from training.evaluation.tables import Figure, Table

_COLD_STARTS = 3
_USUAL_ROWS = 5000


async def scan(run: Run) -> list[Table]:
    folder, chat = run.new_install(), run.chat

    async def cost(texts: Iterable[str]) -> machine.Cost:
        with write_table(folder / "chat.csv", ["text"]) as write:
            for text in texts:
                write({"text": text})
        arguments = ("scan", "chat.csv", "--output", "results.jsonl")
        return await machine.hatescreen(*arguments, folder=folder, one_core=True)

    times = {name: (await cost(texts)).seconds / len(texts) for name, texts in chat.sets.items()}
    # The mix is one file, and so pays for one start where the sets pay for one each.
    times[MIX] = (await cost(chat.mix)).seconds / len(chat.mix)
    usual = run.sized(_USUAL_ROWS)
    costs = {rows: await cost(islice(chat.endless(), rows)) for rows in (usual, 10 * usual)}
    growth = [
        [f"{rows:,}", f"{each.seconds:.1f}", f"{each.peak_megabytes:.0f}"]
        for rows, each in costs.items()
    ]
    rates = run.against_detoxify("`scan`", times, 80)
    return [
        Table("`scan`: messages a second on one core, start included", chat.header, rates),
        Table("`scan` by size", ["Rows", "Seconds", "Peak MB"], growth),
    ]


async def check(run: Run) -> list[Table]:
    folder = run.new_install()
    commands = {
        "`hatescreen check`": ("-m", "bot", "check", "well shit, nice one"),
        "Detoxify": ("-c", peers.DETOXIFY_COLD),
    }
    rows, seconds = [], []
    for name, command in commands.items():
        await machine.run_python(*command, folder=folder)  # Downloads, and fills the disk cache.
        costs = [
            await machine.run_python(*command, folder=folder, variables={"HF_HUB_OFFLINE": "1"})
            for _ in range(_COLD_STARTS)
        ]
        seconds.append(median(cost.seconds for cost in costs))
        rows.append([name, f"{seconds[-1]:.2f}", f"{max(c.peak_megabytes for c in costs):.0f}"])
    ratio = seconds[1] / seconds[0]
    run.figures.append(Figure("Cold `check`: times Detoxify", ratio, 5, style=".1f"))
    return [Table("A first answer from a new process", ["", "Seconds", "Peak MB"], rows)]
