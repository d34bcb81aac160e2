"""Packs texts into batches of a fixed shape, several to a line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import nan

import torch
from torch import Tensor

from classifier.tokenizer import Tokenizer
from training.corpora import Row
from training.encoder.network import PADDING
from training.encoder.vocabulary import CLS, PAD, SEP

# A batch is closed once this many texts in a row have found no room in it.
_MISSES = 12

_Encoded = tuple[list[int], Row]


@dataclass(frozen=True)
class Batch:
    tokens: Tensor
    owners: Tensor
    rows: list[Row]

    @property
    def targets(self) -> Tensor:
        return targets_of(self.rows)


def pack(rows: Iterable[Row], tokenizer: Tokenizer, lines: int, length: int) -> Iterator[Batch]:
    """Every row that fits a line, once, nearly in order."""
    encoded = (([CLS, *tokenizer.tokens(row.text), SEP], row) for row in rows)
    fresh = (item for item in encoded if len(item[0]) <= length)
    waiting: list[_Encoded] = []
    while True:
        placed: list[list[_Encoded]] = [[] for _ in range(lines)]
        room = [length] * lines
        queue, waiting = sorted(waiting, key=lambda item: len(item[0])), []
        while item := queue.pop() if queue else next(fresh, None):
            fits = [line for line in range(lines) if room[line] >= len(item[0])]
            if fits:
                tightest = min(fits, key=room.__getitem__)
                placed[tightest].append(item)
                room[tightest] -= len(item[0])
            else:
                waiting.append(item)
                if len(waiting) >= _MISSES and not queue:
                    break
        if not any(placed):
            return
        yield _batch(placed, length)


def targets_of(rows: Iterable[Row]) -> Tensor:
    """Hate and offensive for each row; NaN where unknown."""
    labels = ((row.hate, row.offensive) for row in rows)
    return torch.tensor([[nan if label is None else label for label in pair] for pair in labels])


def _batch(placed: list[list[_Encoded]], length: int) -> Batch:
    tokens, owners = [], []
    rows: list[Row] = []
    for line in placed:
        for ids, row in line:
            tokens += ids
            owners += [len(rows)] * len(ids)
            rows.append(row)
        spare = length - sum(len(ids) for ids, _ in line)
        tokens += [PAD] * spare
        owners += [PADDING] * spare
    return Batch(torch.tensor(tokens).view(-1, length), torch.tensor(owners).view(-1, length), rows)
