"""The examples folder, which every retraining reads."""

import io
from pathlib import Path

from filelock import FileLock

from bot.errors import UserError
from bot.files import whole_file
from bot.models.history import lock_file, writing_in
from bot.tables import jsonl_writer
from classifier import MAX_CHARS

WRITTEN_FILE = "written.jsonl"


def examples_folder(data_dir: Path) -> Path:
    return data_dir / "examples"


def example_files(data_dir: Path) -> list[Path]:
    """Without the hidden and lock files that editors leave."""
    folder = examples_folder(data_dir)
    return [
        path
        for path in folder.rglob("*")
        if not any(part.startswith((".", "~")) for part in path.relative_to(folder).parts)
        and path.is_file()
    ]


def add_example(data_dir: Path, text: str, hate: bool) -> Path:
    """Append one example, and return its file. Given twice, a text takes the later label."""
    if not text.strip():
        raise UserError("The example is empty. Write a message, as a member might.")
    if len(text) > MAX_CHARS:
        raise UserError(f"The example is over {MAX_CHARS:,} characters. Shorten it.")
    path = examples_folder(data_dir) / WRITTEN_FILE
    line = io.StringIO()
    jsonl_writer(line)({"text": text, "label": int(hate)})
    # Replaced whole, since half a line from a full disk would stop every retraining.
    with writing_in(path.parent), FileLock(lock_file(data_dir)), whole_file(path) as file:
        earlier = path.read_bytes() if path.exists() else b""
        # An editor may have left the last line unfinished.
        file.write(earlier if earlier[-1:] in (b"", b"\n") else earlier + b"\n")
        file.write(line.getvalue().encode())
    return path
