"""Fine-tunes the teacher or the student: its batches, loss and optimiser, on the shared loop."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from classifier.tokenizer import Tokenizer
from training.corpora import Row
from training.encoder.network import Network
from training.encoder.packing import Batch, pack
from training.loop import WORKERS, fast_arithmetic, train, trained_by, workers
from training.settings import LENGTH, Run

# By [head, text, label]: the last head and the early one; hate and offence.
_LOSS_WEIGHTS = torch.tensor([[[1.0, 0.4]], [[0.2, 0.08]]])


def finetune(
    network: Network,
    tokenizer: Tokenizer,
    rows: Iterable[Row],
    run: Run,
    checkpoint: Path,
    on_step: Callable[[int], None] = lambda step: None,
) -> None:
    """Train in place. `rows` must come in the same order each time, for a resumed run to match."""
    optimiser = _optimiser(network, run)
    parameters = trained_by(optimiser)
    packed = pack(rows, tokenizer, run.lines, LENGTH)
    batches = iter(lambda: list(islice(packed, WORKERS)), [])
    with workers() as pool:

        def backward(parts: list[Batch]) -> float:
            texts = sum(len(part.rows) for part in parts)
            results = list(pool.map(partial(_gradients, network, parameters, texts), parts))
            for index, parameter in enumerate(parameters):
                parameter.grad = results[0][1][index]
                for _, gradients in results[1:]:
                    parameter.grad += gradients[index]
            return sum(loss for loss, _ in results)

        train(network, optimiser, batches, backward, run, checkpoint, on_step)


def _gradients(
    network: Network, parameters: list[Tensor], texts: int, batch: Batch
) -> tuple[float, tuple[Tensor, ...]]:
    with fast_arithmetic():
        logits = network(batch.tokens, batch.owners)
    losses = functional.binary_cross_entropy_with_logits(
        logits.float(),
        batch.targets.nan_to_num().expand_as(logits),
        weight=~batch.targets.isnan() * _LOSS_WEIGHTS[: len(logits)],
        reduction="sum",
    )
    loss = losses / texts
    return loss.item(), torch.autograd.grad(loss, parameters)


def _optimiser(network: Network, run: Run) -> torch.optim.AdamW:
    heads = [head for head in (network.head, network.early_head) if head]
    groups = [{"params": [p for head in heads for p in head.parameters()], "peak": run.rate * 5}]
    for depth, layer in enumerate(reversed(network.layers[run.frozen_layers :])):
        peak = run.rate * run.layer_decay**depth
        groups.append({"params": list(layer.parameters()), "peak": peak})
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), eps=1e-6, weight_decay=0.01, fused=True)
