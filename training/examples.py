"""Labelled examples that the operator supplies."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bot.errors import UserError
from bot.tables import read_table
from bot.tables.rows import quoted

log = logging.getLogger(__name__)

# They are all held in memory.
MAX_ROWS = 200_000

# Spelled without spaces, hyphens and underscores. Excel translates TRUE and FALSE.
_HATE = {"1", "yes", "y", "true", "t", "hate", "hateful", "hatespeech"}
_HATE |= {"wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"}
_NOT_HATE = {"0", "no", "n", "false", "f", "none", "neutral", "normal", "harmless", "clean", "ok"}
_NOT_HATE |= {"falsch", "faux", "falso", "onwaar"}
_NOT_HATE |= {
    negation + word
    for negation in ("no", "non", "not")
    for word in ("hate", "hateful", "hatespeech")
}


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    hate: bool
    # Where in its file it stands, for messages.
    row: int | None = field(default=None, compare=False)
    # Each column that was asked for, as the file has it.
    cells: Mapping[str, str] = field(default_factory=dict, compare=False)


def read_examples(
    path: Path,
    most: int = MAX_ROWS,
    *,
    columns: Sequence[str] = (),
    optional: Sequence[str] = (),
) -> list[Example]:
    """The rows of a file with `text` and `label` columns, less those with no text to learn from."""
    examples: list[Example] = []
    empty = []
    for number, cells in read_table(path, ["text", "label", *columns], optional=optional):
        if not cells["text"].strip():
            empty.append(number)
            continue
        if len(examples) == most:
            raise UserError(f"{path} has over {most:,} examples. Keep the most telling ones.")
        hate = parse_label(cells["label"], f"{path}, row {number}")
        examples.append(Example(cells["text"], hate, number, cells))
    if empty:
        log.warning("%s: rows with no text skipped: %d, from row %d.", path, len(empty), empty[0])
    return examples


def parse_label(cell: str, where: str) -> bool:
    label = _spelling(cell)
    if label not in _HATE and label not in _NOT_HATE:
        fault = f"unknown label {quoted(cell)}" if label else "no label"
        raise UserError(f"{where}: {fault}. Use 1 or 0, yes or no, or hate or nothate.")
    return label in _HATE


def _spelling(label: str) -> str:
    label = label.strip().casefold()
    try:
        return f"{float(label.replace(',', '.')):.17g}"
    except ValueError:
        return re.sub(r"[\s_-]", "", label)


def require_both_classes(examples: Sequence[Example], source: Path | str) -> None:
    """Refuse examples that are all hate or all not hate. Having none at all is no fault."""
    if len({example.hate for example in examples}) != 1:
        return
    first, last = examples[0], examples[-1]
    rows = "every row is"
    if first.row is not None:
        rows = f"row {first.row} is" if first is last else f"rows {first.row} to {last.row} are all"
    present, absent = ("hate", "not hate") if first.hate else ("not hate", "hate")
    raise UserError(
        f"{source} has one class only: {rows} labelled {present}. Add examples that are {absent}."
    )
