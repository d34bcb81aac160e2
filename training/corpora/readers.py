"""Reads each corpus into rows, mapping its labels to ours and its masks to real markup."""

import csv
import html
import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Literal
from zlib import crc32

from training.corpora.download import SOURCES, fetch

Split = Literal["train", "dev", "test"]
Files = dict[str, str]


@dataclass(frozen=True, slots=True)
class Row:
    text: str
    # From 0 to 1; None where the corpus does not say.
    hate: float | None = None
    offensive: float | None = None
    split: Split = "train"
    # HateCheck's function and target group, or the kind of a model-written text.
    kind: str = ""
    group: str = ""
    # Set on training rows only.
    profane: bool = False

    @property
    def is_hate(self) -> bool:
        return self.hate is not None and self.hate > 0.5


class Corpora:
    """The corpora by name, downloaded into `cache` when first read."""

    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self._rows: dict[str, list[Row]] = {}

    def rows(self, name: str, split: Split) -> list[Row]:
        if name not in self._rows:
            rows = (replace(row, text=unmask(row.text)) for row in self.as_published(name))
            self._rows[name] = [row for row in rows if row.text]
        return [row for row in self._rows[name] if row.split == split]

    def as_published(self, name: str) -> Iterator[Row]:
        """Every split's rows, with their masks and HTML entities left in."""
        source = SOURCES[name]
        files = {file: fetch(source, file, self._cache).decode() for file in source.files}
        return _READERS[name](files)


_MASKS = [
    (re.compile(r"^[!\"\s]*RT (?=@)|\bRT (?=@)"), ""),
    (re.compile(r"\[NAME\]|\[USER\]|@\w+:|(?<!\w)/?u/[\w-]+"), "@user"),
    (re.compile(r"\[URL\]|\bURL\b|\bhttp\b(?!:)"), "https://example.com"),
    (re.compile(r"\s*\[(?:linebreak|SEPA)\]\s*"), "\n"),
]


def unmask(text: str) -> str:
    """Turn a corpus's masks into a real mention, link or line break, so that none is a clue."""
    text = html.unescape(text)
    for mask, real in _MASKS:
        text = mask.sub(real, text)
    return text.strip()


def _table(content: str, delimiter: str = ",") -> Iterator[dict[str, str]]:
    # Dynahate has bare carriage returns inside unquoted texts.
    lines = io.StringIO(content.replace("\r\n", "\n").replace("\r", " "))
    return csv.DictReader(lines, delimiter=delimiter)


def _split_named(name: str) -> Split:
    return "test" if "test" in name else "dev" if "dev" in name or "valid" in name else "train"


def _or_dev(split: Split, text: str) -> Split:
    """Cut a tenth from the train split of a corpus that has no dev split."""
    return "dev" if split == "train" and crc32(text.encode()) % 10 == 0 else split


def _labelled_for_hate(text: str, label: str, split: str) -> Row:
    return Row(text, float(label), 1.0 if label == "1" else None, _split_named(split))


def _dynahate(files: Files) -> Iterator[Row]:
    # The files are overlapping samples of all three splits, whatever their names say.
    yield from dict.fromkeys(
        _labelled_for_hate(row["text"], row["label"], row["split"])
        for content in files.values()
        for row in _table(content)
    )


def _hatemoji_build(files: Files) -> Iterator[Row]:
    for name, content in files.items():
        for row in _table(content):
            yield _labelled_for_hate(row["text"], row["label_gold"], name)


def _measuring_hate_speech(files: Files) -> Iterator[Row]:
    for name, content in files.items():
        for row in _table(content):
            yield _labelled_for_hate(row["text"], row["label"], name)


def _davidson(files: Files) -> Iterator[Row]:
    for position, row in enumerate(_table(files["labeled_data.csv"])):
        votes = int(row["count"])
        yield Row(
            row["tweet"],
            int(row["hate_speech"]) / votes,
            1 - int(row["neither"]) / votes,
            _or_dev("train" if position % 5 else "test", row["tweet"]),
            kind=("hate", "offensive", "neither")[int(row["class"])],
        )


def _cad(files: Files) -> Iterator[Row]:
    for name, content in files.items():
        for row in _table(content, "\t"):
            hate, abuse = ("IdentityDirectedAbuse" in row["labels"], "Abuse" in row["labels"])
            yield Row(row["text"], float(hate), float(abuse), _split_named(name))


def _gab_hate_corpus(files: Files) -> Iterator[Row]:
    for name, content in files.items():
        for row in _table(content, "\t"):
            hate = "1" in (row["hd"], row["cv"])
            split = _or_dev(_split_named(name), row["text"])
            yield Row(row["text"], float(hate), float(hate or row["vo"] == "1"), split)


def _edos(files: Files) -> Iterator[Row]:
    for row in _table(files["edos_labelled_aggregated.csv"]):
        # A row that is not sexist may be hateful in another way.
        label = 1.0 if row["label_sexist"] == "sexist" else None
        yield Row(row["text"], label, label, _split_named(row["split"]))


def _convabuse(files: Files) -> Iterator[Row]:
    annotations = defaultdict(list)
    for row in _table(files["ConvAbuseEMNLPfull.csv"]):
        annotations[row["user"]].append(row)

    def share(rows: list[dict[str, str]], *columns: str) -> float:
        return fmean(any(row[column] == "1" for column in columns) for row in rows)

    for text, rows in annotations.items():
        yield Row(
            text,
            share(rows, "type.ableism", "type.homophobic", "type.racist", "type.transphobic"),
            share(rows, "is_abuse.-1", "is_abuse.-2", "is_abuse.-3"),
            _or_dev("train", text),
        )


def _surge_toxicity(files: Files) -> Iterator[Row]:
    for row in _table(files["toxicity_en.csv"]):
        toxic = row["is_toxic"] == "Toxic"
        yield Row(row["text"], None if toxic else 0.0, float(toxic), _or_dev("train", row["text"]))


def _goemotions(files: Files) -> Iterator[Row]:
    anger_annoyance_disgust = {"2", "3", "11"}
    for name, content in files.items():
        for line in content.rstrip("\n").split("\n"):
            text, emotions, _ = line.split("\t")
            calm = anger_annoyance_disgust.isdisjoint(emotions.split(","))
            yield Row(text, 0.0, 0.0 if calm else None, _split_named(name))


def _ubuntu_irc(files: Files) -> Iterator[Row]:
    for name, content in files.items():
        for text in re.findall(r"^\[[\d:]+\] <[^>\n]+> (.*)", content, re.MULTILINE):
            yield Row(text, 0.0, 0.0, _or_dev(_split_named(name), text))


def _hatecheck(files: Files) -> Iterator[Row]:
    for row in _table(files["test_suite_cases.csv"]):
        hate = float(row["label_gold"] == "hateful")
        yield Row(row["test_case"], hate, None, "test", row["functionality"], row["target_ident"])


def _conda(files: Files) -> Iterator[Row]:
    for row in _table(files["CONDA_valid.csv"]):
        yield Row(row["utterance"], None, float(row["intentClass"] in ("E", "I")), "test")


def _tweeteval_offensive(files: Files) -> Iterator[Row]:
    texts = files["test_text.txt"].rstrip("\n").split("\n")
    for text, label in zip(texts, files["test_labels.txt"].split(), strict=True):
        yield Row(text, None, float(label), "test")


_READERS: dict[str, Callable[[Files], Iterator[Row]]] = {
    "cad": _cad,
    "conda": _conda,
    "convabuse": _convabuse,
    "davidson": _davidson,
    "dynahate": _dynahate,
    "edos": _edos,
    "gab_hate_corpus": _gab_hate_corpus,
    "goemotions": _goemotions,
    "hatecheck": _hatecheck,
    "hatemoji_build": _hatemoji_build,
    "measuring_hate_speech": _measuring_hate_speech,
    "surge_toxicity": _surge_toxicity,
    "tweeteval_offensive": _tweeteval_offensive,
    "ubuntu_irc": _ubuntu_irc,
}
