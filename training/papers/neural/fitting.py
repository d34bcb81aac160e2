"""Fits a network on the shared loop, keeps the epoch that does best on dev, and scores with it."""

import hashlib
import logging
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from rich.console import Console
from rich.progress import Progress
from sklearn.metrics import average_precision_score
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from training import loop
from training.papers.data import Post
from training.papers.neural.epochs import Epochs
from training.papers.scoring import Floats, Scores
from training.papers.study import Study
from training.papers.tasks import Task

log = logging.getLogger(__name__)

MAX_TOKENS = 128
_BATCH, _SMALLEST_BATCH, _SCORING_BATCH = 32, 8, 128
# A small file gets smaller batches, or its epochs would be too few steps to learn in.
_STEPS_AN_EPOCH = 40


@dataclass(frozen=True)
class Plan:
    epochs: int
    rate: float
    # Whether the rate rises for a tenth of the run and then falls to nothing, or holds.
    decays: bool = False
    seed: int = 0


@dataclass(frozen=True)
class Schedule:
    steps: int
    checkpoint_every: int
    decays: bool = False

    def rate_share(self, step: int) -> float:
        warmup = max(1, self.steps // 10)
        falling = (self.steps + 1 - step) / (self.steps + 1 - warmup)
        return min(step / warmup, falling) if self.decays else 1.0


class _Item(NamedTuple):
    tokens: list[int]
    screened: bool
    answer: bool


def fit(
    study: Study,
    name: str,
    build: Callable[[], nn.Module],
    encode: Callable[[Post], list[int]],
    task: Task,
    epochs: Epochs,
    plan: Plan,
) -> Scores:
    """Log-odds. A stopped run resumes, and a finished one is read back from the output folder.

    The network maps padded tokens and their lengths to one logit a text, or to two: for
    unscreened texts and for screened ones.
    """
    items = {
        post: _Item(encode(post)[:MAX_TOKENS], post.screened, task.answer(post))
        for post in task.train + task.dev + task.test
    }
    dev, test, *rounds = ([items[p] for p in part] for part in (task.dev, task.test, *epochs))
    torch.manual_seed(plan.seed)
    network = build()

    digest = hashlib.sha256(repr((network, plan, rounds, dev, test)).encode())
    for weights in network.parameters():
        digest.update(weights.detach().numpy().tobytes())
    work = study.output / "runs" / digest.hexdigest()[:16]
    finished = work.with_suffix(".pt")
    if finished.exists():
        log.info("%s: already trained, in %s", name, finished)
    else:
        work.mkdir(parents=True, exist_ok=True)
        epoch = _train(name, network, rounds, dev, plan, work)
        scores = {"dev": _score(network, dev), "test": _score(network, test)}
        loop.save({"epoch": epoch, **scores}, finished)
        shutil.rmtree(work)
    saved = torch.load(finished, weights_only=True)
    run = {"model": name, "task": task.label, "epoch": saved["epoch"], "plan": plan}
    study.figures.setdefault("runs", []).append(run)
    found: Floats = saved["test"].double().numpy()
    return Scores(saved["dev"].double().numpy(), found, found >= 0)


def _train(
    name: str,
    network: nn.Module,
    rounds: list[list[_Item]],
    dev: list[_Item],
    plan: Plan,
    work: Path,
) -> int:
    """Leaves the network as it was after its best epoch, and returns that epoch's number."""
    random = Random(plan.seed)
    epochs = [_batches(items, random) for items in rounds]
    ends = list(accumulate(map(len, epochs)))
    best = work / "best.pt"
    trained = [weights for weights in network.parameters() if weights.requires_grad]
    optimiser = torch.optim.Adam([{"params": trained, "peak": plan.rate}], fused=True)

    def backward(numbered: tuple[int, list[_Item]]) -> float:
        number, batch = numbered
        # Dropout then falls the same way in a resumed run.
        torch.default_generator.manual_seed(plan.seed << 24 | number)
        answers = torch.tensor([float(item.answer) for item in batch])
        loss = functional.binary_cross_entropy_with_logits(_logits(network.train(), batch), answers)
        torch.autograd.backward(loss)
        return loss.item()

    def on_step(step: int) -> None:
        progress.update(bar, completed=step)
        if step not in ends:
            return
        epoch = ends.index(step) + 1
        merit = float(average_precision_score([item.answer for item in dev], _score(network, dev)))
        log.info("%s, epoch %d of %d: dev average precision %.3f", name, epoch, len(ends), merit)
        if not best.exists() or merit >= torch.load(best, weights_only=True, mmap=True)["merit"]:
            loop.save({"epoch": epoch, "merit": merit, "network": network.state_dict()}, best)

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task(name.replace("[", "("), total=ends[-1])
        batches = enumerate(batch for epoch in epochs for batch in epoch)
        schedule = Schedule(ends[-1], ends[0], plan.decays)
        loop.train(network, optimiser, batches, backward, schedule, work / "last.pt", on_step)
    state = torch.load(best, weights_only=True)
    network.load_state_dict(state["network"])
    return int(state["epoch"])


def _batches(items: list[_Item], random: Random) -> list[list[_Item]]:
    """Texts of like length go together, so that little is spent on padding."""
    size = int(np.clip(len(items) // _STEPS_AN_EPOCH, _SMALLEST_BATCH, _BATCH))
    ordered = sorted(random.sample(items, len(items)), key=lambda item: len(item.tokens))
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    random.shuffle(batches)
    return batches


def _logits(network: nn.Module, batch: Sequence[_Item]) -> Tensor:
    tokens = pad_sequence([torch.tensor(item.tokens) for item in batch], batch_first=True)
    logits: Tensor = network(tokens, torch.tensor([len(item.tokens) for item in batch]))
    screened = torch.tensor([item.screened for item in batch])
    return torch.where(screened, logits[:, -1], logits[:, 0])


@torch.no_grad()
def _score(network: nn.Module, items: list[_Item]) -> Tensor:
    network.eval()
    scores = torch.empty(len(items))
    by_length = torch.tensor([len(item.tokens) for item in items]).argsort()
    for places in torch.split(by_length, _SCORING_BATCH):
        scores[places] = _logits(network, [items[place] for place in places.tolist()])
    return scores
