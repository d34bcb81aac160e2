"""The rows that may be trained on: normalised, relabelled to our definition, none held out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from classifier.lexicon import Lexicon
from classifier.normalise import normalise
from classifier.verdict import Severity
from training.corpora import SOURCES, Corpora, Row
from training.examples import Example
from training.mixture import written
from training.mixture.identities import names_identity

# Longer rows rarely fit the model's window, and a cut row may lose what it was labelled for.
MAX_WORDS = 55
# These corpora also call political or personal abuse hate, or judged it from the thread around it.
# Their label counts, at this strength, only where the text itself names a group or holds a slur.
_BROADER = {"measuring_hate_speech": 0.8, "cad": 0.85, "gab_hate_corpus": 0.85, "edos": 0.8}
# Not labelled for offence, so nothing is assumed of the rows that swear.
_EVERYDAY = ("goemotions", "ubuntu_irc")
_RUDE_KINDS = ("swearing", "gaming", "dialect", "not_about_identity", "reclaimed", "counter_speech")


def fingerprint(normalised: str) -> str:
    """Equal for texts that differ only in spacing and punctuation."""
    return re.sub(r"[\W_]+", "", normalised)


def load_pools(corpora: Corpora, examples: Iterable[Example] = ()) -> dict[str, list[Row]]:
    """Training rows by corpus, our own under "written", and the operator's under "examples"."""
    held_out = [*written.regression_rows(), *written.language_rows()]
    for name in SOURCES:
        held_out += corpora.rows(name, "dev") + corpora.rows(name, "test")
    forbidden = {fingerprint(normalise(row.text).text) for row in held_out}

    raw = {name: corpora.rows(name, "train") for name, source in SOURCES.items() if source.trains}
    raw["written"] = written.harmless_rows()
    raw["examples"] = [Row(example.text, float(example.hate)) for example in examples]
    return {name: list(_usable(name, rows, forbidden)) for name, rows in raw.items()}


def _usable(name: str, rows: Iterable[Row], forbidden: set[str]) -> Iterator[Row]:
    lexicon = Lexicon.load()
    seen = set()
    for row in rows:
        if len(row.text.split()) > MAX_WORDS or "[RELIGION]" in row.text:
            continue
        normalised = normalise(row.text)
        text, key = normalised.text, fingerprint(normalised.text)
        if not key or key in forbidden or text in seen:
            continue
        seen.add(text)
        matches = lexicon.find(normalised)
        hate, offensive = row.hate, row.offensive
        if hate and name in _BROADER:
            slur = any(match.severity is Severity.SEVERE for match in matches)
            hate = _BROADER[name] if slur or names_identity(text) else None
        if name in _EVERYDAY or name == "written":
            rude = matches or row.kind in _RUDE_KINDS
            offensive = None if rude else 0.0 if name == "written" else offensive
        if hate is not None or offensive is not None:
            yield replace(row, text=text, hate=hate, offensive=offensive, profane=bool(matches))
