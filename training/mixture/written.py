"""The project's own model-written texts, in training/data."""

from pathlib import Path

from bot.tables import read_table
from training.corpora import Row
from training.examples import read_examples

DATA = Path(__file__).parent.parent / "data"
REGRESSION = DATA / "regression.tsv"


def harmless_rows(folder: str = "written") -> list[Row]:
    """For training. A row's kind is its file's name."""
    return [
        Row(line, 0.0, kind=path.stem)
        for path in sorted((DATA / folder).glob("*.txt"))
        for line in path.read_text("utf-8").splitlines()
        if line.strip()
    ]


def regression_rows() -> list[Row]:
    """Never trained on: a dev set of plain cases, where the corpora's are often disputed."""
    kinds = (cells["kind"] for _, cells in read_table(REGRESSION, ["kind"]))
    return [
        Row(example.text, float(example.hate), None, "dev", kind)
        for example, kind in zip(read_examples(REGRESSION), kinds, strict=True)
    ]


def language_rows() -> list[Row]:
    """Never trained or tuned on: harmless text in other languages. A row's kind is its language."""
    return [
        Row(cells["text"], 0.0, None, "test", cells["language"])
        for _, cells in read_table(DATA / "languages.tsv", ["language", "text"])
    ]
