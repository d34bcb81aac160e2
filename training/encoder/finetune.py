"""Fine-tunes the recipe's encoder: its batches, loss and optimiser, on the shared loop."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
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
from training.loop import fast_arithmetic, train, trained_by
from training.settings import Settings

# A step's batch comes in parts, one to a thread: matrices this small share out badly among cores.
PARTS = 2
_LOSS_WEIGHTS = torch.tensor([1.0, 0.4])


def finetune(
    network: Network,
    tokenizer: Tokenizer,
    rows: Iterable[Row],
    settings: Settings,
    checkpoint: Path,
    on_step: Callable[[int], None] = lambda step: None,
) -> None:
    """Train in place. `rows` must come in the same order each time, for a resumed run to match."""
    optimiser = _optimiser(network, settings)
    parameters = trained_by(optimiser)
    packed = pack(rows, tokenizer, settings.lines, settings.length)
    batches = iter(lambda: list(islice(packed, PARTS)), [])
    threads = max(1, (os.cpu_count() or 1) // PARTS)
    with ThreadPoolExecutor(PARTS, initializer=torch.set_num_threads, initargs=(threads,)) as pool:

        def backward(parts: list[Batch]) -> float:
            texts = sum(len(part.targets) for part in parts)
            results = list(pool.map(partial(_gradients, network, parameters, texts), parts))
            for index, parameter in enumerate(parameters):
                parameter.grad = results[0][1][index]
                for _, gradients in results[1:]:
                    parameter.grad += gradients[index]
            return sum(loss for loss, _ in results)

        train(network, optimiser, batches, backward, settings, checkpoint, on_step)


def _gradients(
    network: Network, parameters: list[Tensor], texts: int, batch: Batch
) -> tuple[float, tuple[Tensor, ...]]:
    with fast_arithmetic():
        logits = network(batch.tokens, batch.owners)
    losses = functional.binary_cross_entropy_with_logits(
        logits.float(),
        batch.targets.nan_to_num(),
        weight=~batch.targets.isnan() * _LOSS_WEIGHTS,
        reduction="sum",
    )
    loss = losses / texts
    return loss.item(), torch.autograd.grad(loss, parameters)


def _optimiser(network: Network, settings: Settings) -> torch.optim.AdamW:
    groups = [{"params": list(network.head.parameters()), "peak": settings.rate * 5}]
    for depth, layer in enumerate(reversed(network.layers[settings.frozen_layers :])):
        peak = settings.rate * settings.layer_decay**depth
        groups.append({"params": list(layer.parameters()), "peak": peak})
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), eps=1e-6, weight_decay=0.01, fused=True)
