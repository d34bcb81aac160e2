"""Has the teachers label what the student will learn from. Needs torch."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

import torch

from classifier.calibration import sigmoid
from classifier.tokenizer import Tokenizer
from training.corpora import Row
from training.detoxify import Detoxify
from training.encoder.network import Network
from training.encoder.packing import Batch, pack
from training.loop import fast_arithmetic, workers
from training.mixture import WHOLE, may_be_hate
from training.mixture.identities import names_identity
from training.mixture.pools import Pools
from training.settings import LENGTH

# Softened, a label also tells a plain case from a doubtful one (Hinton et al., 2015).
_TEMPERATURE = 2
# The teacher's say in a row that has a label already.
_TEACHERS_SAY = 0.5
# These keep their labels: the teacher knows no better than whoever wrote them.
_TRUSTED = ("written", "examples")
# Longer rows of the sampled corpora are seldom drawn, and cost the most to read.
_MOST_WORDS = 40
# How many rows of each pool Detoxify rates.
_RATED = {
    "gab_hate_corpus": 5000,
    "goemotions": 4000,
    "cad": 3000,
    "measuring_hate_speech": 2500,
    "davidson": 2000,
    "edos": 1200,
    "surge_toxicity": 800,
    "written": 800,
    "convabuse": 500,
}

# The teacher's chance of hate, by text.
Opinions = dict[str, float]


def taught(teacher: Network, tokenizer: Tokenizer, pools: Pools, transfer: Sequence[Row]) -> Pools:
    """The pools with the teacher's say on hate, and the "transfer" pool, all its own."""
    doubtful = [row for name, pool in pools.items() for row in pool if _worth_asking(name, row)]
    opinions = _opinions(teacher, tokenizer, [*doubtful, *transfer])
    read = {**pools, "transfer": [row for row in transfer if row.text in opinions]}
    return {
        name: pool if name in _TRUSTED else [_blended(row, opinions) for row in pool]
        for name, pool in read.items()
    }


def rated_for_insult(detoxify: Detoxify, pools: Pools, seed: int) -> list[Row]:
    """Our corpora hold little abuse that is not hate, and Detoxify's model has seen much.

    It takes a group's name or any swearing for toxicity. So it rates no row that names a group,
    and a row that swears is rated by its "insult" label.
    """
    rng = Random(f"{seed}/insults")
    rows: list[Row] = []
    for name, size in _RATED.items():
        plain = [
            row
            for row in pools[name]
            if not (row.is_hate or names_identity(row.text))
            and len(row.text.split()) <= _MOST_WORDS
            # Calm comments are plentiful, and labelled already.
            and not (name in ("goemotions", "written") and row.offensive == 0)
        ]
        rows += rng.sample(plain, min(size, len(plain)))
    with fast_arithmetic():
        ratings = detoxify([row.text for row in rows])
    return [
        replace(row, offensive=_softened(rating["insult" if row.profane else "toxic"]))
        for row, rating in zip(rows, ratings, strict=True)
    ]


def _worth_asking(pool: str, row: Row) -> bool:
    if pool in WHOLE:
        return pool not in _TRUSTED
    short = len(row.text.split()) <= _MOST_WORDS
    return short and (may_be_hate(row) or names_identity(row.text))


def _opinions(teacher: Network, tokenizer: Tokenizer, rows: Iterable[Row]) -> Opinions:
    """Of every row that fits a line."""

    def read(batch: Batch) -> Opinions:
        with torch.no_grad(), fast_arithmetic():
            logits = teacher(batch.tokens, batch.owners)[0, :, 0].tolist()
        return {row.text: _softened(hate) for row, hate in zip(batch.rows, logits, strict=True)}

    with workers() as pool:
        parts = pool.map(read, pack(rows, tokenizer, 32, LENGTH))
        return {text: opinion for part in parts for text, opinion in part.items()}


def _softened(log_odds: float) -> float:
    return sigmoid(log_odds / _TEMPERATURE)


def _blended(row: Row, opinions: Opinions) -> Row:
    if row.text not in opinions:
        return row
    hate = opinions[row.text]
    if row.hate is not None:
        hate = _TEACHERS_SAY * hate + (1 - _TEACHERS_SAY) * row.hate
    return replace(row, hate=hate)
