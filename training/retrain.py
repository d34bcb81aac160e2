"""`python -m training.retrain`: trains a new model bundle."""

import logging
from importlib.util import find_spec
from pathlib import Path

import click

from bot.cli.common import Command, config_option
from bot.config import load_config
from bot.errors import UserError
from training.examples import read_examples


@click.command(cls=Command)
@click.option("--full", is_flag=True, help="Fine-tune the encoder on the public corpora.")
@click.option(
    "--examples",
    type=click.Path(path_type=Path),
    help="A file of your own to learn from too, with the columns text and label.",
)
@config_option
def main(full: bool, examples: Path | None, config_path: Path | None) -> None:
    """Train a new model bundle."""
    if not full:
        raise UserError("Nothing to do: add --full to fine-tune the encoder.")
    if not all(find_spec(module) for module in ("torch", "transformers", "onnx")):
        raise UserError("--full needs torch: install hatescreen with its [train] extra.")
    from training.recipe import train_full

    config = load_config(config_path)
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("training").setLevel(logging.INFO)
    folder = train_full(config.data_dir, read_examples(examples) if examples else ())
    click.echo(f"Wrote {folder}. To serve it, set `model` in config.yaml to that folder.")


if __name__ == "__main__":
    main()
