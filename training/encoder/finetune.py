"""The training loop. It saves its state as it goes, and resumes where it stopped."""

import logging
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from training.corpora import Row
from training.encoder.network import Network
from training.encoder.packing import Batch, pack
from training.settings import Settings

log = logging.getLogger(__name__)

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
    parameters = [parameter for group in optimiser.param_groups for parameter in group["params"]]
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["step"]
        log.info("Resuming after step %d of %d", done, settings.steps)

    batches = islice(pack(rows, tokenizer, settings.lines, settings.length), done * PARTS, None)
    threads = max(1, (os.cpu_count() or 1) // PARTS)
    losses = []
    with ThreadPoolExecutor(PARTS, initializer=torch.set_num_threads, initargs=(threads,)) as pool:
        for step in range(done + 1, settings.steps + 1):
            parts = list(islice(batches, PARTS))
            texts = sum(len(part.targets) for part in parts)
            results = list(pool.map(partial(_gradients, network, parameters, texts), parts))
            losses.append(sum(loss for loss, _ in results))
            for index, parameter in enumerate(parameters):
                parameter.grad = results[0][1][index]
                for _, gradients in results[1:]:
                    parameter.grad += gradients[index]
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * settings.rate_share(step)
            optimiser.step()

            if step % settings.checkpoint_every == 0 or step == settings.steps:
                log.info(
                    "Step %d of %d: loss %.4f", step, settings.steps, sum(losses) / len(losses)
                )
                losses.clear()
                state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
                unfinished = checkpoint.with_suffix(".part")
                torch.save({**state, "step": step}, unfinished)
                unfinished.replace(checkpoint)
            on_step(step)


def fast_arithmetic() -> torch.autocast:
    """bfloat16 where the processor has it. Elsewhere it is emulated, and slower than float32."""
    return torch.autocast("cpu", enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16")))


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
