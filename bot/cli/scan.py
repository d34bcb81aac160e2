"""`hatescreen scan`: judge every row of a file."""

import itertools
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import click
from rich.console import Console
from rich.progress import Progress

from bot.cli.common import Command, config_option
from bot.config import load_config
from bot.errors import UserError
from bot.models import active_bundle
from bot.moderation.rates import wording
from bot.moderation.rates.estimate import Estimator
from bot.moderation.rates.evidence import Traffic
from bot.tables import jsonl_writer, open_table, read_table, write_table
from classifier import Classifier
from classifier.verdict import Action, Verdict

# Large enough for the classifier to group texts of like length.
BATCH_ROWS = 2048
SECONDS_BETWEEN_LOG_LINES = 5
RESULT_COLUMNS = ("hate", "offensive", "profane", "route", "action", "model", "matches")


@dataclass
class Summary:
    rows: int = 0
    profane: int = 0
    actions: Counter[Action] = field(default_factory=Counter)
    traffic: Traffic = field(default_factory=Traffic)

    def add(self, verdict: Verdict) -> None:
        self.rows += 1
        self.profane += verdict.profane
        self.actions[verdict.action] += 1
        self.traffic.add(verdict)

    def lines(self, seconds: float) -> Iterator[str]:
        yield f"Scanned {self.rows:,} {'row' if self.rows == 1 else 'rows'} in {seconds:.1f} s."
        if not self.rows:
            return
        flagged = {f"  {a.value}": self.actions[a] for a in Action if a is not Action.NONE}
        counts = {"profane": self.profane, "flagged": sum(flagged.values()), **flagged}
        for heading, count in counts.items():
            yield f"  {heading:<9}{count:>10,}{count / self.rows:>8.1%}"
        rates = Estimator(self.traffic.evidence()).overall()
        if rates.hate:
            yield "Rates, with 95% intervals:"
            for name, symbol, value, basis in wording.rows(rates):
                yield f"  {name:<27}{symbol:<15}{value:<26}{basis}".rstrip()
        yield wording.meaning(rates)


@click.command("scan", cls=Command)
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path, readable=False),
    metavar="OUT",
    help="A .jsonl or .csv file for the results. Default: JSON Lines on standard output.",
)
@click.option("--column", metavar="NAME", help="The column that holds the texts. Default: text.")
@config_option
def command(file: Path, output: Path | None, column: str | None, config_path: Path | None) -> None:
    """Judge each row of a file: text lines, CSV, TSV or JSON Lines."""
    config = load_config(config_path)
    summary, started = Summary(), time.perf_counter()
    with open_table(file) as stream:
        if output and _same_file(output, file):
            raise UserError(f"{output} is the file being scanned. Give --output another name.")
        key = column or "text"
        read = partial(read_table, stream, [key], name=str(file), needs_header=column is not None)
        # A hundredth of the work, so that a bad last row is refused now and not in an hour.
        total = sum(1 for _ in read())
        texts = (row.cells[key] for row in read(warn=False))
        with (
            write_table(output, ("row", *RESULT_COLUMNS, "text"))
            if output
            else nullcontext(jsonl_writer(sys.stdout)) as write,
            _progress(total, shares_screen=not output and sys.stdout.isatty()) as report,
        ):
            classifier = Classifier.load(active_bundle(config))
            while batch := list(itertools.islice(texts, BATCH_ROWS)):
                for text, verdict in zip(batch, classifier.classify_many(batch), strict=True):
                    summary.add(verdict)
                    write({"row": summary.rows, **verdict.as_dict(), "text": text})
                report(summary.rows)
    sys.stdout.flush()
    for line in summary.lines(time.perf_counter() - started):
        click.echo(line, err=True)
    if output:
        click.echo(f"Results are in {click.format_filename(output)}.", err=True)


def _same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return False


@contextmanager
def _progress(total: int, *, shares_screen: bool) -> Iterator[Callable[[int], None]]:
    """A bar on a terminal; in a log, a line now and then."""
    console = Console(stderr=True)
    hide_bar = shares_screen or not console.is_terminal
    due = time.monotonic() + SECONDS_BETWEEN_LOG_LINES
    bar = Progress(console=console, transient=True, redirect_stdout=False)
    task = bar.add_task("Scanning", total=total)

    def report(rows: int) -> None:
        nonlocal due
        bar.update(task, completed=rows, description=f"{rows:,} rows")
        if hide_bar and time.monotonic() >= due:
            due = time.monotonic() + SECONDS_BETWEEN_LOG_LINES
            click.echo(f"{rows:,} rows, {rows / max(total, rows):.0%}", err=True)

    with nullcontext() if hide_bar else bar:
        yield report
