"""Trains the first stage: a small network over the frozen embeddings, stored as a token table."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from classifier.first_stage import FirstStage
from classifier.tokenizer import Tokenizer
from training.corpora import Row
from training.encoder.packing import targets_of

DETECTORS = 64
_BATCH = 512
# Its work is to miss nothing, so a miss costs far more than a needless look.
_MISS_WEIGHT = torch.tensor([8.0, 4.0])


def train_first_stage(
    embeddings: Tensor, tokenizer: Tokenizer, rows: Iterable[Row], steps: int
) -> FirstStage:
    """It clears nothing until `training.fit` has set its limits."""
    embeddings = functional.layer_norm(embeddings, embeddings.shape[1:])
    detect = nn.Sequential(
        nn.Dropout(0.15),
        nn.Linear(embeddings.shape[1], 192),
        nn.GELU(),
        nn.Linear(192, DETECTORS),
        nn.Sigmoid(),
    )
    # Small enough that all the detectors together about cancel the bias at the start.
    strengths = nn.Parameter(torch.randn(DETECTORS, 2) * 0.5 - 0.7)
    bias = nn.Parameter(torch.full((2,), -12.0))
    optimiser = torch.optim.AdamW(detect.parameters(), weight_decay=0.1)
    optimiser.add_param_group({"params": [strengths, bias], "weight_decay": 0})
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, [3e-3, 2e-2], total_steps=steps)

    stream = iter(rows)
    for _ in range(steps):
        batch = list(islice(stream, _BATCH))
        texts = [tokenizer.tokens(row.text) for row in batch]
        longest = max(map(len, texts))
        # Repeating a token changes no maximum.
        padded = torch.tensor([ids + ids[:1] * (longest - len(ids)) for ids in texts])
        distinct, places = torch.unique(padded, return_inverse=True)
        signals = functional.embedding_bag(places, detect(embeddings[distinct]), mode="max")
        targets = targets_of(batch)
        loss = functional.binary_cross_entropy_with_logits(
            signals @ functional.softplus(strengths) + bias,
            targets.nan_to_num(),
            weight=(~targets.isnan()).float(),
            pos_weight=_MISS_WEIGHT,
        )
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()

    with torch.no_grad():
        return FirstStage(
            signals=(detect.eval()(embeddings) * 255).round().byte().numpy(),
            weights=(functional.softplus(strengths) / 255).numpy(),
            bias=bias.detach().numpy(),
            limits=np.full(2, -np.inf, np.float32),
        )
