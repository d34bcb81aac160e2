"""`python -m training.retrain`: learns from examples, and promotes the result if it is better."""

import logging
from importlib.util import find_spec
from pathlib import Path

import click

from bot.cli.common import Command, config_option
from bot.cli.models import show_checks
from bot.config import load_config, load_secrets
from bot.errors import UserError
from training.refit.run import retrain


@click.command(cls=Command)
@click.option("--full", is_flag=True, help="Fine-tune the encoder too, on the public corpora.")
@click.option(
    "--examples",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="More examples, with the columns text and label. Later runs remember them.",
)
@config_option
def main(full: bool, examples: Path | None, config_path: Path | None) -> None:
    """Learn from the examples in data_dir/examples. The gate decides whether the result serves."""
    if full and not all(find_spec(module) for module in ("torch", "transformers", "onnx")):
        raise UserError("--full needs torch: install hatescreen with its [train] extra.")
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("training").setLevel(logging.INFO)
    run, notes = retrain(load_config(config_path), load_secrets(config_path), examples, full=full)
    if run:
        click.echo(run.report.summary)
        show_checks(run.report)
    for note in notes:
        click.echo(note)


if __name__ == "__main__":
    main()
