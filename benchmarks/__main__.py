"""Run the parts that are named, or all of them, and print their tables as Markdown."""

import asyncio
import compileall
import os
import tempfile
import time
from pathlib import Path

import click

from benchmarks import (
    api,
    commands,
    dashboard,
    gateway,
    latency,
    library,
    limits,
    machine,
    memory,
    operations,
    retraining,
)
from benchmarks.run import Run
from bot.cli.common import Command
from training.evaluation.tables import figure_table

PARTS = {
    "library": library.measure,
    "scan": commands.scan,
    "check": commands.check,
    "api": api.measure,
    "gateway": gateway.measure,
    "latency": latency.ordinary,
    "costly": latency.beside_costly,
    "operations": operations.measure,
    "dashboard": dashboard.measure,
    "retraining": retraining.measure,
    "limits": limits.measure,
    "memory": memory.measure,
}


@click.command(cls=Command)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option(
    "--scale",
    type=click.FloatRange(0.001, 1),
    default=1,
    help="A share of the full sizes, for a quick look.",
)
@click.option("--dev", is_flag=True, help="Use dev splits. Profile and tune only on these.")
def main(parts: tuple[str, ...], scale: float, dev: bool) -> None:
    """Time hatescreen and its peers. All parts take about 20 minutes, on a quiet machine."""
    for package in ("bot", "classifier", "training"):  # As pip has done for the peers.
        compileall.compile_dir(machine.ROOT / package, quiet=1)
    with tempfile.TemporaryDirectory(prefix="hatescreen-benchmarks-") as scratch:
        asyncio.run(_measure(Run(Path(scratch), scale, dev), parts or tuple(PARTS)))


async def _measure(run: Run, parts: tuple[str, ...]) -> None:
    click.echo(f"{machine.describe()}; model {run.classifier.model}; scale {run.scale:g}.\n")
    for name in parts:
        started = time.monotonic()
        for table in await PARTS[name](run):
            click.echo(table.markdown())
        seconds, load = time.monotonic() - started, os.getloadavg()[0]
        click.echo(f"({name} took {seconds:.0f} s; load average {load:.1f})\n", err=True)
    if run.figures:
        click.echo(figure_table("Targets", run.figures).markdown())


if __name__ == "__main__":
    main()
