"""What every format shares: a row, and how columns are found by name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.errors import UserError

_COLUMNS_NAMED = 20


class Row(NamedTuple):
    number: int
    """As a spreadsheet shows it, or the line's number in a file of lines."""
    cells: dict[str, str]
    """Every column asked for, under the name asked for. One that the file lacks is empty."""


def quoted(text: str, limit: int = 40) -> str:
    """Part of a file, fit for a one-line message: short, with control characters spelled out."""
    return repr(text if len(text) <= limit else text[:limit] + "...")


def _key(heading: str) -> str:
    return heading.strip().casefold()


@dataclass(frozen=True)
class Columns:
    required: Sequence[str]
    optional: Sequence[str]

    def missing_from(self, headings: Sequence[str]) -> list[str]:
        keys = set(map(_key, headings))
        return [name for name in self.required if _key(name) not in keys]

    def locate(self, headings: Sequence[str], where: str) -> dict[str, int | None]:
        """Each column's position among `headings`, whatever their case and padding."""
        if missing := self.missing_from(headings):
            present = [quoted(heading.strip()) for heading in headings if heading.strip()]
            if len(present) > _COLUMNS_NAMED:
                present[_COLUMNS_NAMED:] = [f"and {len(present) - _COLUMNS_NAMED} more"]
            raise UserError(
                f"{where} has no {quoted(missing[0])} column; it has "
                f"{', '.join(present) or 'none'}. Give the right column that name."
            ) from None
        keys = list(map(_key, headings))
        positions: dict[str, int | None] = {}
        for name in (*self.required, *self.optional):
            count = keys.count(_key(name))
            if count > 1:
                raise UserError(f"{where} has {count} {quoted(name)} columns. Keep one.")
            positions[name] = keys.index(_key(name)) if count else None
        return positions
