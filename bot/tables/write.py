"""Write rows as JSON Lines or CSV."""

import csv
import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from bot.errors import UserError

RowWriter = Callable[[Mapping[str, Any]], None]

# A spreadsheet that expects semicolons or tabs ignores our quotes, and starts a cell after those
# and after line breaks too.
_FORMULA_START = re.compile(
    r"""^(?=[\t\r\n]) | (?:^|(?<=[;\t\r\n])) (?=(?:"|[^\S\t\r\n])*+[-=+@－＝＋＠])""", re.VERBOSE
)


def jsonl_writer(stream: TextIO) -> RowWriter:
    def write(row: Mapping[str, Any]) -> None:
        # All ASCII, so no text can steer a terminal or pass for a line break.
        stream.write(json.dumps(row) + "\n")

    return write


def csv_writer(stream: TextIO, columns: Sequence[str] | None = None) -> RowWriter:
    """Write to a UTF-8 stream opened with `newline=""`. `columns` defaults to the first row's."""
    writer: csv.DictWriter[str] | None = None

    def start(headings: Sequence[str]) -> "csv.DictWriter[str]":
        stream.write("\ufeff")  # Without it, Excel reads UTF-8 as a local code page.
        csv.writer(stream).writerow(map(_cell, headings))
        return csv.DictWriter(stream, headings)

    def write(row: Mapping[str, Any]) -> None:
        nonlocal writer
        writer = writer or start(list(row))
        writer.writerow({column: _cell(value) for column, value in row.items()})

    if columns:
        writer = start(columns)
    return write


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, int | float):
        return json.dumps(value)
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return _FORMULA_START.sub("'", text)


@contextmanager
def write_table(path: Path, columns: Sequence[str] | None = None) -> Iterator[RowWriter]:
    """Yield a function that writes one row of JSON values. `path` changes only on success.

    With `columns`, a CSV file has its header even when it has no rows.
    """
    suffix = path.suffix.lower()
    if suffix not in (".jsonl", ".csv"):
        raise UserError(f"Cannot tell what format {path} should be. End it in .jsonl or .csv.")
    target = Path(os.path.realpath(path))
    with _explaining(path):
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise UserError(f"Cannot write {path}: it is a folder or read-only. Choose another.")
        descriptor, draft_name = tempfile.mkstemp(".part", ".hatescreen-", target.parent)
    draft = Path(draft_name)
    stream = os.fdopen(descriptor, "w", encoding="utf-8", errors="backslashreplace", newline="")
    try:
        write_row = csv_writer(stream, columns) if suffix == ".csv" else jsonl_writer(stream)

        def write(row: Mapping[str, Any]) -> None:
            try:
                write_row(row)
            except OSError as error:
                raise _unwritable(path, error) from error

        yield write
        with _explaining(path):
            stream.flush()
            os.fsync(descriptor)
            stream.close()
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    finally:
        with suppress(OSError):  # A full disk fails again here, and has been reported.
            stream.close()
        draft.unlink(missing_ok=True)


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _unwritable(path, error) from error


def _unwritable(path: Path, error: OSError) -> UserError:
    return UserError(
        f"Cannot write {path}: {error.strerror}. Check that its folder exists, is yours and has "
        "room, and that no other program has the file open."
    )
