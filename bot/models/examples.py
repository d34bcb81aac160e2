"""The examples folder, which every retraining reads."""

from pathlib import Path

from bot.errors import UserError
from bot.models.history import writing_in
from bot.tables import jsonl_writer
from classifier import MAX_CHARS

WRITTEN_FILE = "written.jsonl"


def examples_folder(data_dir: Path) -> Path:
    return data_dir / "examples"


def add_example(data_dir: Path, text: str, hate: bool) -> Path:
    """Append one example, and return its file. Given twice, a text takes the later label."""
    if not text.strip():
        raise UserError("The example is empty. Write a message, as a member might.")
    if len(text) > MAX_CHARS:
        raise UserError(f"The example is over {MAX_CHARS:,} characters. Shorten it.")
    path = examples_folder(data_dir) / WRITTEN_FILE
    with writing_in(path.parent), path.open("a+", encoding="utf-8", errors="replace") as file:
        file.seek(0)
        # An editor may have left the last line unfinished.
        if file.read()[-1:] not in ("", "\n"):
            file.write("\n")
        jsonl_writer(file)({"text": text, "label": int(hate)})
    return path
