"""A community's own terms: which can be listed, how the list changes, and its file."""

import io
import re
import string
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from bot.domain.settings import MAX_WORD_CHARS, MAX_WORDS, Settings
from bot.errors import UserError
from bot.tables import csv_writer, read_table
from classifier.lexicon.tokens import tokenise
from classifier.normalise import normalise
from classifier.verdict import Action

# Each term's action. An allowed word's is `Action.NONE`.
Entries = Mapping[str, Action]

ACTIONS = {
    "review": Action.REVIEW,
    "warn": Action.WARN,
    "delete": Action.DELETE,
    "allow": Action.NONE,
}
ACTION_NAMES = {action: name for name, action in ACTIONS.items()}
# Room for an export of two full lists in any script.
MAX_FILE_BYTES = 600_000

# What an export writes to keep a spreadsheet from running a cell. Matching ignores it.
_FORMULA_GUARD = re.compile(r"""^['\s]++(?=["\s]*[-=+@－＝＋＠])""")
_REFUSALS = (
    (
        re.compile(r"[*?\\|\[\]{}]|^\^|\$$|[\w.)]\+|^/.+/[a-z]*$|^%|%$"),
        "Wildcards and regular expressions are not supported. Give the plain word: its plural "
        "and its disguises are found for you.",
    ),
    (re.compile(r"[,;\t\n]"), "Give one term at a time, with no comma, semicolon or tab in it."),
    (
        re.compile(r"://|\bwww\.|<[@#]|(?<!\w)@\w", re.IGNORECASE),
        "Links and mentions are skipped in messages, so a term cannot hold one.",
    ),
)


def checked_term(text: str) -> str:
    """The term as it is stored. One that would not match what it seems to raises UserError."""
    typed = _FORMULA_GUARD.sub("", text.replace("\ufeff", "").strip())
    term = unicodedata.normalize("NFC", " ".join(typed.split()))
    if not term:
        raise UserError("The term is missing. Give a word, a phrase or an emoji.")
    if len(term) > MAX_WORD_CHARS:
        raise UserError(f"A term can have at most {MAX_WORD_CHARS} characters. Shorten it.")
    for pattern, refusal in _REFUSALS:
        if pattern.search(typed):
            raise UserError(refusal)
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in term):
        raise UserError("The term holds a control character. Type it afresh.")
    if not "".join(_identity(term)).strip(string.punctuation):
        raise UserError(
            "Nothing is left of that term without its punctuation and invisible characters. "
            "Give a word, a phrase or an emoji."
        )
    return term


@lru_cache(maxsize=8 * MAX_WORDS)
def _identity(term: str) -> tuple[str, ...]:
    """The same for all spellings that match the same texts, such as those in another case."""
    return tuple(token.text for token in tokenise(normalise(term)))


def entries_of(settings: Settings) -> Entries:
    return dict(
        sorted((settings.words | dict.fromkeys(settings.allowed_words, Action.NONE)).items())
    )


def with_entries(settings: Settings, new: Entries) -> Settings:
    """Each replaces any other spelling of itself, in either list."""
    return _holding(settings, _all_but(settings, *new) | dict(new))


def without_term(settings: Settings, term: str) -> Settings:
    kept = _all_but(settings, term)
    if len(kept) == len(entries_of(settings)):
        raise UserError(
            "That term is not among this server's: see `/words list`. "
            "To let a built-in word pass, use `/words allow`."
        )
    return _holding(settings, kept)


def _all_but(settings: Settings, *terms: str) -> dict[str, Action]:
    dropped = set(map(_identity, terms))
    return {t: action for t, action in entries_of(settings).items() if _identity(t) not in dropped}


def _holding(settings: Settings, entries: Entries) -> Settings:
    words = {term: action for term, action in entries.items() if action is not Action.NONE}
    allowed = entries.keys() - words
    for name, count in (("terms", len(words)), ("allowed words", len(allowed))):
        if count > MAX_WORDS:
            raise UserError(
                f"That would make {count:,} {name}, and the limit is {MAX_WORDS:,}. "
                "Nothing was changed: remove some first."
            )
    return settings.changed(words=words, allowed_words=allowed)


def read_list(data: bytes, name: str, default: Action) -> Entries:
    """A term on each line, or a table of `term` and `action`. Any bad row raises UserError."""
    entries: dict[str, Action] = {}
    first_seen: dict[tuple[str, ...], tuple[int, Action]] = {}
    for number, cells in read_table(io.BytesIO(data), ["term"], optional=["action"], name=name):
        if not any(map(str.strip, cells.values())):
            continue
        try:
            term = checked_term(cells["term"])
            action = ACTIONS.get(cells["action"].strip().lower() or ACTION_NAMES[default])
            if action is None:
                raise UserError(f"The action must be one of {', '.join(ACTIONS)}.")
            first, first_action = first_seen.setdefault(_identity(term), (number, action))
            if action is not first_action:
                raise UserError(f"Row {first} gives the same term another action. Keep one.")
            if len(first_seen) > 2 * MAX_WORDS:
                raise UserError(f"A server can list {MAX_WORDS:,} terms and allow as many.")
        except UserError as error:
            raise UserError(f"{name}, row {number}: {error}") from error
        if first == number:
            entries[term] = action
    if not entries:
        raise UserError(f"{name} holds no terms. Put one on each line.")
    return entries


def write_list(entries: Entries) -> str:
    """CSV that `read_list` turns back into `entries`."""
    stream = io.StringIO(newline="")
    write = csv_writer(stream, ("term", "action"))
    for term, action in entries.items():
        write({"term": term, "action": ACTION_NAMES[action]})
    return stream.getvalue()
