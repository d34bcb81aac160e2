"""The word lists: English by frequency, and the words that people hide."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_DATA = Path(__file__).parent / "data"
WORD_FILE = _DATA / "english.txt"
# Read as data, since the lexicon's code depends on this package.
TERM_FILE = Path(__file__).parent.parent / "lexicon" / "data" / "terms.toml"

# Ranks below which a word is...
BASIC = 300
FREQUENT = 3_000
COMMON = 30_000
# ...and the rank of a word that is not English.
UNKNOWN = 1_000_000


@cache
def english() -> dict[str, int]:
    """Every English word and name, in lower case, with its rank from 0 for the commonest."""
    words = WORD_FILE.read_text("utf-8").split()
    own = read_lists(_DATA / "words.toml")
    promoted = [*words[: FREQUENT // 2], *own["chat"], *own["hidden"], *words]
    return {word: rank for rank, word in enumerate(dict.fromkeys(promoted))}


def rank(word: str) -> int:
    return english().get(word, UNKNOWN)


def hidden_words() -> list[str]:
    return list(read_lists(_DATA / "words.toml")["hidden"])


def profane_words() -> list[str]:
    terms = (
        term
        for by_severity in read_lists(TERM_FILE).values()
        for listed in by_severity.values()
        for term in listed
    )
    return [form for term in terms if term.isalpha() for form in (term, plural(term))]


def plural(word: str) -> str:
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return word + "es"
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + "s"


@cache
def read_lists(path: Path) -> dict[str, Any]:
    """A TOML file in which every string is a list, separated by commas."""

    def split(table: dict[str, Any]) -> dict[str, Any]:
        return {
            key: split(value)
            if isinstance(value, dict)
            else [entry.strip() for entry in value.split(",") if entry.strip()]
            for key, value in table.items()
        }

    return split(tomllib.loads(path.read_text("utf-8")))
