"""The one training loop. It saves its state as it goes, and resumes where it stopped."""

import logging
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, TypeVar

import torch
from torch import Tensor, nn

log = logging.getLogger(__name__)

Batch = TypeVar("Batch")

# Batches run side by side, one to a worker: matrices this small share out badly among cores.
WORKERS = 2


class Schedule(Protocol):
    @property
    def steps(self) -> int: ...

    @property
    def checkpoint_every(self) -> int: ...

    def rate_share(self, step: int) -> float:
        """The learning rate at this step, as a share of each parameter group's "peak"."""


def train(
    network: nn.Module,
    optimiser: torch.optim.Optimizer,
    batches: Iterable[Batch],
    backward: Callable[[Batch], float],
    schedule: Schedule,
    checkpoint: Path | None = None,
    on_step: Callable[[int], None] = lambda step: None,
) -> None:
    """Take a step on each batch. `backward` sets the gradients and returns the loss.

    `batches` must come in the same order each time, for a resumed run to match.
    """
    done = 0
    if checkpoint and checkpoint.exists():
        state = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["step"]
        log.info("Resuming after step %d of %d", done, schedule.steps)

    parameters = trained_by(optimiser)
    losses = []
    for step, batch in enumerate(islice(batches, done, schedule.steps), done + 1):
        optimiser.zero_grad()
        losses.append(backward(batch))
        nn.utils.clip_grad_norm_(parameters, 1.0)
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * schedule.rate_share(step)
        optimiser.step()
        # Before the checkpoint, so that a resumed run has missed no call.
        on_step(step)

        if checkpoint and (step % schedule.checkpoint_every == 0 or step == schedule.steps):
            log.info("Step %d of %d: loss %.4f", step, schedule.steps, sum(losses) / len(losses))
            losses.clear()
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            save({**state, "step": step}, checkpoint)


def trained_by(optimiser: torch.optim.Optimizer) -> list[Tensor]:
    return [parameter for group in optimiser.param_groups for parameter in group["params"]]


def save(state: dict[str, Any], path: Path) -> None:
    """Whole or not at all."""
    unfinished = path.with_suffix(".part")
    torch.save(state, unfinished)
    unfinished.replace(path)


def workers() -> ThreadPoolExecutor:
    threads = max(1, (os.cpu_count() or 1) // WORKERS)
    return ThreadPoolExecutor(WORKERS, initializer=torch.set_num_threads, initargs=(threads,))


def fast_arithmetic() -> torch.autocast:
    """bfloat16 where the processor has it. Elsewhere it is emulated, and slower than float32."""
    has_it = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    # Its cache of cast weights is shared by threads, which makes a run depend on their timing.
    return torch.autocast("cpu", enabled=has_it, cache_enabled=False)
