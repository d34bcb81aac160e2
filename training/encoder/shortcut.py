"""Guesses a text's last features from those at the exit layer, for the texts that leave there."""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from sklearn.linear_model import Ridge
from torch import Tensor

from training.encoder.network import Network
from training.encoder.packing import Batch
from training.loop import fast_arithmetic, workers


class Shortcut(NamedTuple):
    # [early feature, last feature]
    weights: Tensor
    bias: Tensor


def fit_shortcut(network: Network, batches: Iterable[Batch]) -> Shortcut:
    def read(batch: Batch) -> Tensor:
        with torch.no_grad(), fast_arithmetic():
            return torch.stack(network.features(batch.tokens, batch.owners)).double()

    with workers() as pool:
        last, early = torch.cat(list(pool.map(read, batches)), dim=1).numpy()
    ridge = Ridge().fit(early, last)
    return Shortcut(torch.tensor(ridge.coef_.T).float(), torch.tensor(ridge.intercept_).float())
