"""`python -m training.evaluate`: measures a bundle, and writes its model card."""

import os
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import click
from rich.console import Console
from rich.progress import track

from bot.cli.common import Command, config_option
from bot.config import load_config
from bot.errors import UserError
from bot.models import active_bundle
from classifier import MAX_CHARS, Classifier
from training.corpora import Corpora, Row
from training.evaluation import robustness, targets
from training.evaluation.card import write_card
from training.evaluation.judged import Judged
from training.evaluation.peers import compare, installed_peers
from training.evaluation.tables import Table
from training.examples import read_examples

_PATH = click.Path(path_type=Path)


@click.command(cls=Command)
@click.option("--model", type=_PATH, help="A bundle folder. Default: the one that the bot serves.")
@click.option("--examples", type=_PATH, help="Measure on this file (text, label) and no other.")
@click.option("--output", type=_PATH, help="Folder for the card and plots. Default: in data_dir.")
@click.option("--peers/--no-peers", default=True, help="Also run the peers that are installed.")
@config_option
def main(
    model: Path | None,
    examples: Path | None,
    output: Path | None,
    peers: bool,
    config_path: Path | None,
) -> None:
    """Measure a model on the public test sets, or on your own labelled file."""
    config = load_config(config_path)
    classifier = Classifier.load(model or active_bundle(config), threads=os.cpu_count() or 1)
    console = Console()
    if examples:
        console.print(targets.own_file(Judged.by(classifier, _own_rows(examples))))
        return

    output = output or config.data_dir / "reports" / classifier.model
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot create {output} ({error.strerror}): change --output.") from error
    corpora = Corpora(config.data_dir / "corpora")
    for name in targets.TEST_SETS:
        corpora.rows(name, "test")  # Downloads have progress bars of their own.
    results = {
        name: targets.judge_test_set(classifier, corpora, name)
        for name in track(targets.TEST_SETS, "Classifying", console=Console(stderr=True))
    }
    tables = []
    for table in _tables(classifier, results, peers):
        console.print(table)
        tables.append(table)

    plots = []
    if find_spec("matplotlib"):
        from training.evaluation.plots import draw_plots

        plots = draw_plots(results, output)
    else:
        click.echo("Install matplotlib to get the plots too.")
    click.echo(f"Wrote {write_card(classifier.bundle, output, tables, plots)}")


def _tables(classifier: Classifier, results: targets.Results, peers: bool) -> Iterator[Table]:
    yield targets.accuracy(results)
    yield targets.acting_alone(results)
    yield targets.hatecheck_by("function", lambda row: row.kind, results)
    yield targets.hatecheck_by("target group", lambda row: row.group, results)
    yield robustness.steadiness(classifier, results)
    yield robustness.disguises(classifier, results)
    if peers and (found := list(installed_peers())):
        yield compare(results, found)


def _own_rows(path: Path) -> list[Row]:
    examples = read_examples(path)
    if not examples:
        raise UserError(f"{path} holds no examples: add rows with a text and a label.")
    for example in examples:
        if len(example.text) > MAX_CHARS:
            raise UserError(f"{path}, row {example.row}: over {MAX_CHARS:,} characters. Split it.")
    return [Row(example.text, float(example.hate)) for example in examples]


if __name__ == "__main__":
    main()
