"""`python -m training.papers TOPIC`: runs one part of a paper, beside its published figures."""

import logging
from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import click

from bot.cli.common import Command, config_option
from bot.config import load_config
from bot.errors import UserError


class Topic(NamedTuple):
    module: str
    needs: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    # The column that divides a file into groups, unless --by names another.
    by: str | None = None


TOPICS = {
    "screening": Topic("teh_cheng.screening", (), ("--by",), by="group"),
    "deep": Topic("teh_cheng.deep", ("torch", "transformers"), ("--encoder",)),
    "pair": Topic("teh_cheng.pair", ("torch", "transformers"), ("--encoder",)),
    "classical": Topic("thesis.classical", ("gensim", "vaderSentiment")),
    "attention": Topic("thesis.attention", ("torch", "gensim"), ("--vectors",)),
    "explore": Topic("thesis.explore", ("gensim", "wordcloud"), ("--by",), by="category"),
}
_PATH = click.Path(path_type=Path)


@click.command(cls=Command)
@click.argument("topic", type=click.Choice(list(TOPICS)), metavar="TOPIC")
@click.option(
    "--data",
    type=_PATH,
    metavar="FILE",
    help="Your own rows: text, label and, if you have it, profanity. Default: Davidson's tweets.",
)
@click.option("--output", type=_PATH, metavar="DIR", help="For the results. Default: in data_dir.")
@click.option(
    "--by",
    metavar="COLUMN",
    help="The column to compare. Default: group for screening, category for explore.",
)
@click.option(
    "--encoder", metavar="NAME", help="For deep and pair: a model on the Hub, or a folder."
)
@click.option(
    "--vectors",
    type=_PATH,
    metavar="FILE",
    multiple=True,
    help="For attention: word vectors as word2vec, GloVe or fastText write them. May be repeated.",
)
@config_option
def main(
    topic: str,
    data: Path | None,
    output: Path | None,
    by: str | None,
    encoder: str | None,
    vectors: tuple[Path, ...],
    config_path: Path | None,
) -> None:
    """Run a part of Teh and Cheng's paper, or of Pritha, Islam and Alam's thesis. TOPIC is one of:

    \b
    screening  How much hate a keyword list finds, and misses
    deep       LSTM, BLSTM and BERT on the texts that hold a keyword
    pair       One model against one for each side of the screen
    classical  Five kinds of features under four classifiers
    attention  A BiLSTM with attention, on Word2Vec and GloVe
    explore    Hashtags, words, and the shares of hate and profanity
    """
    _check(topic, {"--by": by, "--encoder": encoder, "--vectors": vectors})
    if by and not data:
        raise UserError("--by names a column of your own file: give the file with --data.")
    config = load_config(config_path)
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("training.papers").setLevel(logging.INFO)

    from training.corpora import Corpora
    from training.papers.data import read_davidson, read_file
    from training.papers.study import Study

    corpora = Corpora(config.data_dir / "corpora")
    if data:
        dataset = read_file(data, by or TOPICS[topic].by, needs_groups=bool(by))
    else:
        dataset = read_davidson(corpora)
    output = output or config.data_dir / "reports" / "papers" / (data.name if data else "davidson")
    study = Study(topic, dataset, output, config, corpora, encoder, vectors)
    try:
        output.mkdir(parents=True, exist_ok=True)
        import_module(f"training.papers.{TOPICS[topic].module}").run(study)
        click.echo(f"Wrote {study.finish()}")
    except OSError as error:
        raise UserError(
            f"Cannot write {error.filename or output} ({error.strerror}): change --output."
        ) from error


def _check(topic: str, options: Mapping[str, object]) -> None:
    for option, value in options.items():
        if value and option not in TOPICS[topic].options:
            takers = " and ".join(name for name in TOPICS if option in TOPICS[name].options)
            raise UserError(f"{option} is for {takers}, not {topic}: leave it out.")
    if missing := [module for module in TOPICS[topic].needs if not find_spec(module)]:
        raise UserError(
            f"{topic} needs {' and '.join(missing)}: in hatescreen's folder, "
            'run pip install ".[papers]"'
        )


if __name__ == "__main__":
    main()
