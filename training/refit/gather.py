"""Gathers the examples for a run: reviewed messages, the examples folder, and a given file."""

import hashlib
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from bot.errors import UserError
from bot.models.examples import example_files, examples_folder
from bot.models.history import writing_in
from bot.tables import write_table
from training.examples import Example, read_examples, require_both_classes

# By key. The key is all that the history of models keeps of an example.
Pool = dict[str, Example]

MAX_EXAMPLES, MAX_CHARACTERS = 50_000, 5_000_000
_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".jsonl", ".ndjson", ".json")


def digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:16]


def key_of(text: str, hate: bool) -> str:
    return digest([_plain(text), str(hate)])


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def read_given(path: Path) -> list[Example]:
    examples = read_examples(path, most=MAX_EXAMPLES)
    if not examples:
        raise UserError(f"{path} holds no examples. Give it rows under the columns text and label.")
    require_both_classes(examples, path)
    return examples


def gather(
    data_dir: Path,
    given: Sequence[Example],
    messages: Iterable[tuple[str, str, bool]],
    set_aside: frozenset[str],
) -> Pool:
    """In order of key. A text that comes twice counts once, with the label that it had last."""
    files = {path: read_examples(path, most=MAX_EXAMPLES) for path in _files(data_dir)}
    filed = [example for examples in files.values() for example in examples]
    keyed = [(key, Example(text, hate)) for key, text, hate in messages]
    if not keyed and not given and len({example.hate for example in filed}) == 1:
        for path, examples in files.items():
            require_both_classes(examples, path)

    keyed += [(key_of(example.text, example.hate), example) for example in filed]
    keyed = [(key, example) for key, example in keyed if key not in set_aside]
    keyed += [(key_of(example.text, example.hate), example) for example in given]
    pool = dict(sorted({_plain(example.text): (key, example) for key, example in keyed}.values()))
    if len(pool) > MAX_EXAMPLES or sum(len(e.text) for e in pool.values()) > MAX_CHARACTERS:
        raise UserError(
            f"Retraining takes at most {MAX_EXAMPLES:,} examples and {MAX_CHARACTERS:,} characters "
            f"in all. Give fewer, or take some out of {examples_folder(data_dir)}."
        )
    return pool


def _files(data_dir: Path) -> list[Path]:
    """Oldest first, without notes and the backups that editors leave."""
    left_over = ("~", ".bak", ".md", ".ini")
    paths = [path for path in example_files(data_dir) if not path.name.endswith(left_over)]
    if unreadable := [path for path in paths if path.suffix.lower() not in _SUFFIXES]:
        raise UserError(
            f"Cannot learn from {unreadable[0]}. Save it as CSV or JSON Lines, or move it out."
        )
    return sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path))


def keep(data_dir: Path, source: Path, examples: Sequence[Example]) -> Path:
    """Copy a given file's examples to the folder, so that later runs learn them too."""
    folder = examples_folder(data_dir)
    if source.resolve() in [path.resolve() for path in _files(data_dir)]:
        return source
    contents = digest(key_of(example.text, example.hate) for example in examples)
    path = folder / f"given-{source.stem[:40]}-{contents[:8]}.jsonl"
    with writing_in(folder), write_table(path) as write:
        for example in examples:
            write({"text": example.text, "label": int(example.hate)})
    return path
