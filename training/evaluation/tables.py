"""Figures, and the tables that show them on a terminal and in the model card."""

from collections.abc import Sequence
from dataclasses import dataclass

import rich.box
import rich.table
from rich.text import Text


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def markdown(self) -> str:
        lines = [self.header, ["---"] * len(self.header), *self.rows]
        return f"### {self.title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)

    def __rich__(self) -> rich.table.Table:
        table = rich.table.Table(*self.header, title=Text(self.title), box=rich.box.SIMPLE_HEAD)
        for row in self.rows:
            table.add_row(*map(Text, row))
        return table


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    at_least: float | None = None
    at_most: float | None = None
    style: str = ".1%"

    @property
    def met(self) -> bool:
        high_enough = self.at_least is None or self.value >= self.at_least
        return high_enough and (self.at_most is None or self.value <= self.at_most)

    def cells(self) -> list[str]:
        bounds = (("at least", self.at_least), ("at most", self.at_most))
        target = " ".join(f"{how} {to:{self.style}}" for how, to in bounds if to is not None)
        met = "" if not target else "yes" if self.met else "NO"
        return [self.name, f"{self.value:{self.style}}", target, met]


def figure_table(title: str, figures: Sequence[Figure]) -> Table:
    return Table(title, ["Measure", "Result", "Target", "Met"], [f.cells() for f in figures])
