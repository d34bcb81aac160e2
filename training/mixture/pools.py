"""The rows that may be trained on: normalised, relabelled to our definition, none held out."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from classifier.lexicon import Lexicon
from classifier.normalise import normalise
from classifier.verdict import Match, Severity
from training.corpora import SOURCES, Corpora, Row
from training.examples import Example
from training.mixture import written
from training.mixture.held_out import HeldOut
from training.mixture.identities import names_identity

# Longer rows rarely fit the model's window, and a cut row may lose what it was labelled for.
MAX_WORDS = 55
# These corpora also call political or personal abuse hate, or judged it from the thread around it.
# Their label counts, at this strength, only where the text itself names a group or holds a slur.
_BROADER = {"measuring_hate_speech": 0.8, "cad": 0.85, "gab_hate_corpus": 0.85, "edos": 0.8}
# Not labelled for offence, so nothing is assumed of the rows that swear.
_EVERYDAY = ("goemotions", "ubuntu_irc")
_RUDE_KINDS = (
    *("swearing", "gaming", "dialect", "not_about_identity", "counter_speech"),
    *("one_person", "objecting", "own_lives"),
)

Pools = dict[str, list[Row]]


def load_pools(corpora: Corpora, held_out: HeldOut, examples: Iterable[Example] = ()) -> Pools:
    """Training rows by corpus, our own under "written", and the operator's under "examples"."""
    raw = {name: corpora.rows(name, "train") for name, source in SOURCES.items() if source.trains}
    raw["written"] = written.harmless_rows()
    raw["examples"] = [Row(example.text, float(example.hate)) for example in examples]
    return {name: list(labelled(name, rows, held_out)) for name, rows in raw.items()}


def labelled(name: str, rows: Iterable[Row], held_out: HeldOut) -> Iterator[Row]:
    """The rows of the pool `name` whose labels say something by our definitions."""
    for row, matches in screened(rows, held_out):
        hate, offensive = row.hate, row.offensive
        if hate and name in _BROADER:
            slur = any(match.severity is Severity.SEVERE for match in matches)
            hate = _BROADER[name] if slur or names_identity(row.text) else None
        if name in _EVERYDAY or name == "written":
            rude = matches or row.kind in _RUDE_KINDS
            offensive = None if rude else 0.0 if name == "written" else offensive
        if hate is not None or offensive is not None:
            yield replace(row, hate=hate, offensive=offensive)


def screened(rows: Iterable[Row], held_out: HeldOut) -> Iterator[tuple[Row, tuple[Match, ...]]]:
    """Each distinct row that may be trained on, normalised, with the terms that it holds."""
    lexicon = Lexicon.load()
    seen = set()
    for row in rows:
        if len(row.text.split()) > MAX_WORDS or "[RELIGION]" in row.text:
            continue
        normalised = normalise(row.text)
        if normalised.text not in held_out and normalised.text not in seen:
            seen.add(normalised.text)
            matches = lexicon.find(normalised)
            yield replace(row, text=normalised.text, profane=bool(matches)), matches
