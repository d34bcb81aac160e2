"""The numbers of the full recipe. The defaults made the shipped model."""

from dataclasses import asdict, dataclass
from typing import Any

# The most tokens that an encoder reads at once, [CLS] and [SEP] included.
LENGTH = 64


@dataclass(frozen=True)
class Run:
    """The fine-tuning of one pretrained encoder."""

    pretrained: str
    revision: str
    frozen_layers: int
    steps: int
    warmup_steps: int
    decay_steps: int
    rate: float
    layer_decay: float = 0.95
    # Each of a step's two parts is this many lines of LENGTH tokens.
    lines: int = 16
    # The layer after which plainly harmless text may leave, or 0 for none.
    exit_layer: int = 0
    checkpoint_every: int = 100

    def rate_share(self, step: int) -> float:
        """The learning rate rises, holds, and falls to nothing."""
        return min(step / self.warmup_steps, 1.0, (self.steps + 1 - step) / self.decay_steps)


@dataclass(frozen=True)
class Settings:
    teacher: Run = Run(
        pretrained="cross-encoder/nli-deberta-v3-base",
        revision="6c749ce3425cd33b46d187e45b92bbf96ee12ec7",
        frozen_layers=4,
        steps=1700,
        warmup_steps=60,
        decay_steps=1300,
        rate=8e-5,
    )
    student: Run = Run(
        pretrained="cross-encoder/nli-deberta-v3-xsmall",
        revision="a150876415327c80daeff35ca6f68f5ed8cf5c24",
        frozen_layers=3,
        steps=6400,
        warmup_steps=100,
        decay_steps=4500,
        rate=2e-4,
        exit_layer=5,
    )
    common_pieces: int = 45_000
    first_stage_steps: int = 1000
    # How many rows the two sides of the pair are refitted on.
    head_rows: int = 6000
    seed: int = 0

    def by_name(self) -> dict[str, Any]:
        numbers = asdict(self)
        runs = {role: numbers.pop(role) for role in ("teacher", "student")}
        return {f"{role}.{k}": v for role in runs for k, v in runs[role].items()} | numbers
