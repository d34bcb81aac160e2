"""CSV and TSV, as spreadsheets and people write them."""

import csv
import itertools
import logging
import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.errors import UserError
from bot.tables.rows import Columns, Row

log = logging.getLogger(__name__)

DELIMITERS = ",;\t|"
# With one column, a comma is part of the text. This code point is never a character.
_NO_DELIMITER = "\uffff"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t ]*$', re.IGNORECASE)


class Header(NamedTuple):
    line_index: int
    delimiter: str
    headings: list[str]


def find_header(top: Sequence[str], columns: Columns, delimiters: str) -> Header | None:
    """The first line that names the columns, else the one that comes nearest."""
    hint = _EXCEL_HINT.match(top[0]) if top else None
    candidates = [
        Header(index, delimiter, _split(line, delimiter))
        for index, line in enumerate(top)
        if line.strip() and not (hint and index == 0)
        for delimiter in (hint[1] if hint else delimiters)
    ]

    def distance(header: Header) -> tuple[int, ...]:
        missing = len(columns.missing_from(header.headings))
        # With nothing to go by, a title is told from the header by having a single cell.
        is_title = missing > 0 and sum(map(bool, header.headings)) < 2
        return missing, is_title, header.line_index, -len(header.headings)

    return min(candidates, key=distance, default=None)


def _split(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line.rstrip("\n")], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []


def read_delimited(
    top: Sequence[str], rest: Iterator[str], header: Header, columns: Columns, name: str, warn: bool
) -> Iterator[Row]:
    above = [line for line in top[: header.line_index] if not _EXCEL_HINT.match(line)]
    records = _records(
        itertools.chain(top[header.line_index :], rest),
        header.delimiter if len(header.headings) > 1 else _NO_DELIMITER,
        padded=f"{header.delimiter} " in top[header.line_index],
        first_line=header.line_index + 1,
        name=name,
        warn=warn,
    )
    headings = next(records)
    positions = columns.locate(headings, name)
    width = len(headings)
    if warn and any(line.strip(DELIMITERS + " \n") for line in above):
        log.warning("%s: skipped the title above the header on row %d.", name, len(above) + 1)

    for number, cells in enumerate(records, start=len(above) + 2):
        # A lone `""` is how a file of one column writes an empty text.
        is_blank = not cells if width == 1 else not any(map(str.strip, cells))
        if is_blank or (width > 1 and cells == headings):
            continue
        if any(map(str.strip, cells[width:])):
            raise UserError(
                f"{name}, row {number} has {len(cells)} cells under {width} headings. "
                f"Put double quotes around any text that holds {header.delimiter!r}."
            )
        cells += [""] * (width - len(cells))
        yield Row(number, {key: "" if at is None else cells[at] for key, at in positions.items()})


def _records(
    lines: Iterator[str], delimiter: str, *, padded: bool, first_line: int, name: str, warn: bool
) -> Iterator[list[str]]:
    """Each record's cells. A quote that is never closed does not take the next rows with it."""
    taken: list[str] = []
    put_back: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := put_back.popleft() if put_back else next(lines, ""):
            taken.append(line)
            yield line

    line_number, width = first_line, 0
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=delimiter, strict=True, skipinitialspace=padded
            ):
                if len(taken) > 1 and _each_is_a_row(taken, delimiter, width):
                    if delimiter == "\t":
                        raise csv.Error
                    if warn:
                        warn = False
                        log.warning(
                            "%s: quotes join lines %d to %d into one row. If they are separate "
                            "rows, mend the quotes.",
                            *(name, line_number, line_number + len(taken) - 1),
                        )
                width = width or len(cells)
                line_number += len(taken)
                taken.clear()
                yield cells
            return
        except csv.Error as error:
            if delimiter != "\t":
                raise UserError(
                    f"{name}, line {line_number}: a quote is broken, or a cell is too long "
                    f'({error}). Close the quote, and write a quote inside quotes as "".'.replace(
                        _NO_DELIMITER, ","
                    )
                ) from error
        # Plain TSV has no quoting, so there a stray quote is only a character.
        literal, *others = taken
        put_back.extendleft(reversed(others))
        line_number += 1
        taken.clear()
        yield literal.rstrip("\n").split("\t")


def _each_is_a_row(lines: Sequence[str], delimiter: str, width: int) -> bool:
    """Two stray quotes make valid CSV, so only the look of what they enclose gives them away."""
    # In prose, a space follows the comma.
    separator = re.compile(re.escape(delimiter) + "(?! )")
    return width > 1 and all(
        len(separator.findall(line)) == width - 1 for line in lines if line.strip()
    )
