"""Open a file, tell its format, and stream its rows."""

import io
import itertools
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from typing import BinaryIO

import chardet

from bot.errors import UserError
from bot.tables.delimited import DELIMITERS, find_header, read_delimited
from bot.tables.json_lines import parse_object, read_json_lines
from bot.tables.rows import Columns, Row, quoted
from classifier import MAX_CHARS

MAX_FILE_BYTES = 10**9
MAX_LINE_CHARACTERS = 1_000_000
HEADER_WITHIN_LINES = 30
# Among all code pages, a short English file with one accent is anyone's guess.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_SAVE_AS = 'Save it as UTF-8 text, CSV or JSON Lines (in Excel, "CSV UTF-8").'


def read_table(
    source: Path | BinaryIO,
    columns: Sequence[str],
    *,
    optional: Sequence[str] = (),
    name: str | None = None,
    needs_header: bool = False,
    warn: bool = True,
) -> Iterator[Row]:
    """Stream the rows of a path or a seekable binary stream. Faults raise `UserError`.

    `name` is the file's name, for its extension and for messages. A file of plain lines fills
    the one column asked for, unless `needs_header` is set. Unset `warn` for a second reading.
    """
    name = name or (str(source) if isinstance(source, Path) else "The file")
    with ExitStack() as stack:
        stream = stack.enter_context(open_table(source)) if isinstance(source, Path) else source
        rows = _rows(_lines(stream, name), Columns(columns, optional), name, needs_header, warn)
        for row in rows:
            for column, cell in row.cells.items():
                if len(cell) > MAX_CHARS:
                    raise UserError(
                        f"{name}, row {row.number}: {quoted(column)} is over "
                        f"{MAX_CHARS:,} characters. Split it into several rows."
                    )
            yield row


@contextmanager
def open_table(path: Path) -> Iterator[BinaryIO]:
    """A seekable stream for `read_table`, for callers that follow its position."""
    with ExitStack() as stack:
        try:
            stream: BinaryIO = stack.enter_context(path.open("rb"))
            if not stream.seekable():
                pipe, stream = stream, stack.enter_context(tempfile.TemporaryFile())
                while stream.tell() <= MAX_FILE_BYTES and (chunk := pipe.read(2**20)):
                    stream.write(chunk)
                stream.seek(0)
        except OSError as error:
            raise _unreadable(str(path), error) from error
        yield stream


def _unreadable(name: str, error: OSError) -> UserError:
    return UserError(f"Cannot read {name}: {error.strerror}. Check the path and its permissions.")


def _lines(stream: BinaryIO, name: str) -> Iterator[str]:
    try:
        size = stream.seek(0, io.SEEK_END)
        if size > MAX_FILE_BYTES:
            raise UserError(f"{name} is over {MAX_FILE_BYTES:,} bytes. Split it into parts.")
        stream.seek(0)
        # All of it, since the first accent may be on the last line.
        encoding = chardet.detect(
            stream.read(size), max_bytes=size + 1, include_encodings=_ENCODINGS, compat_names=False
        )["encoding"]
        if encoding is None:
            raise UserError(f"{name} holds binary data or many control codes. {_SAVE_AS}")
        stream.seek(0)
        text = io.TextIOWrapper(stream, encoding)
        try:
            for number in itertools.count(1):
                line = text.readline(MAX_LINE_CHARACTERS + 1)
                if not line:
                    return
                if len(line) > MAX_LINE_CHARACTERS:
                    raise UserError(
                        f"{name}, line {number} is over {MAX_LINE_CHARACTERS:,} characters. "
                        "Put each text on a line of its own."
                    )
                # Files joined end to end keep each one's byte-order mark.
                yield line.lstrip("\ufeff") or "\n"
        finally:
            if not stream.closed:
                text.detach()  # The stream is its opener's to close.
    except UnicodeError as error:
        raise UserError(f"{name} is cut short or mixes encodings. {_SAVE_AS}") from error
    except OSError as error:
        raise _unreadable(name, error) from error


def _rows(
    lines: Iterator[str], columns: Columns, name: str, needs_header: bool, warn: bool
) -> Iterator[Row]:
    top = list(itertools.islice(lines, HEADER_WITHIN_LINES))
    first = next((line for line in top if line.strip()), "")
    suffix = PurePath(name).suffix.lower()

    if suffix in (".jsonl", ".ndjson", ".json") or parse_object(first):
        return read_json_lines(itertools.chain(top, lines), columns, name)

    if suffix in (".csv", ".tsv", ".tab") or needs_header or len(columns.required) > 1:
        if header := find_header(top, columns, DELIMITERS):
            return read_delimited(top, lines, header, columns, name, warn)
        if any(map(str.strip, lines)):
            raise UserError(f"{name} starts with {len(top)} blank lines. Remove them.")
        return iter(())

    # Excel saves "Unicode Text" as .txt, and a pipe has no extension. "text, please" is no header.
    header = find_header(top[:1], columns, "\t" if " " in first else DELIMITERS)
    if header and not columns.missing_from(header.headings):
        return read_delimited(top, lines, header, columns, name, warn)

    unfilled = dict.fromkeys(columns.optional, "")
    return (
        Row(number, {columns.required[0]: line.removesuffix("\n"), **unfilled})
        for number, line in enumerate(itertools.chain(top, lines), start=1)
    )
