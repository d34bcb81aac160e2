"""The numbers of the full recipe. The defaults made the shipped model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    pretrained: str = "cross-encoder/nli-deberta-v3-xsmall"
    revision: str = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
    common_pieces: int = 45_000
    frozen_layers: int = 3
    # Each of a step's two parts is `lines` lines of `length` tokens.
    lines: int = 12
    length: int = 64
    steps: int = 5200
    warmup_steps: int = 100
    decay_steps: int = 3000
    rate: float = 1.5e-4
    layer_decay: float = 0.95
    checkpoint_every: int = 200
    first_stage_steps: int = 1000
    # How many rows the two sides of the pair are refitted on.
    head_rows: int = 6000
    seed: int = 0

    def rate_share(self, step: int) -> float:
        """The learning rate rises, holds, and falls to nothing."""
        return min(step / self.warmup_steps, 1.0, (self.steps + 1 - step) / self.decay_steps)
