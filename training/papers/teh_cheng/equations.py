"""Equations 3.1 and 3.2. *f* is a text with profanity, and *h* one that is hate."""

from collections.abc import Sequence
from dataclasses import dataclass

HEADINGS = ["prob(h|f)", "prob(h and f)", "prob(h and not f)", "prob(h|not f)"]


@dataclass(frozen=True)
class Probabilities:
    """A conditional one is None where no text meets its condition."""

    f: float
    h: float
    h_given_f: float | None
    h_and_f: float
    h_and_not_f: float
    h_given_not_f: float | None

    @staticmethod
    def derive(h_given_f: float | None, f: float, h: float) -> "Probabilities":
        """Assumptions that contradict each other give a negative prob(h and not f)."""
        h_and_f = (h_given_f or 0) * f
        # Rounded, or a screen that misses nothing would miss -1e-17.
        rest = round(h - h_and_f, 12) + 0.0
        return Probabilities(f, h, h_given_f, h_and_f, rest, rest / (1 - f) if f < 1 else None)

    @staticmethod
    def count(hate: Sequence[bool], profane: Sequence[bool]) -> "Probabilities":
        both = sum(h and f for h, f in zip(hate, profane, strict=True))
        h_given_f = both / sum(profane) if any(profane) else None
        return Probabilities.derive(h_given_f, sum(profane) / len(hate), sum(hate) / len(hate))

    @property
    def columns(self) -> list[float | None]:
        """In the order of HEADINGS, which is the paper's."""
        return [self.h_given_f, self.h_and_f, self.h_and_not_f, self.h_given_not_f]

    def cells(self) -> list[str]:
        return [share(value) for value in self.columns]


def share(value: float | None) -> str:
    return "-" if value is None else f"{value:.2%}"
