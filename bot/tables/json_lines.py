"""JSON Lines: one object a line."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from bot.errors import UserError
from bot.tables.rows import Columns, Row, quoted

# Numbers keep their spelling, so that 1.50 is not judged as 1.5.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)
_SURROGATE = re.compile("[\ud800-\udfff]")


def parse_object(line: str) -> dict[str, Any] | None:
    try:
        value = _DECODER.decode(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def read_json_lines(lines: Iterable[str], columns: Columns, name: str) -> Iterator[Row]:
    keys: list[str] | None = None
    positions: dict[str, int | None] = {}
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        where = f"{name}, line {number}"
        record = parse_object(line)
        if record is None:
            raise UserError(
                f"{where} is not a JSON object: {quoted(line.strip())}. "
                "Write one whole object on each line."
            )
        if list(record) != keys:
            keys = list(record)
            positions = columns.locate(keys, where)
        cells = {
            column: "" if at is None else _as_text(record[keys[at]], column, where)
            for column, at in positions.items()
        }
        yield Row(number, cells)


def _as_text(value: object, column: str, where: str) -> str:
    if isinstance(value, str):
        # Exports that shorten a post can cut an emoji in half, which no tokenizer takes.
        return _SURROGATE.sub("\ufffd", value)
    if isinstance(value, list | dict):
        raise UserError(f"{where}: {quoted(column)} holds a list or an object. Make it a string.")
    return "" if value is None else json.dumps(value)
