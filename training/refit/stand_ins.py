"""Finds coded names for a group of people, which the tokenizer then reads as a name that it knows.

A word's weight adds the same to every sentence, so alone it would flag friendly uses of the word
with the hostile ones. The encoder tells those apart well, once it sees that a group is meant.

An everyday word is never read so: "I hate zombies" would be deleted.
"""

from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

from classifier import Classifier
from classifier.tokenizer import STAND_IN, name_pattern
from training.corpora import Row
from training.mixture.identities import names_identity
from training.refit.words import Phrase, telling_phrases

_MOST_NAMES, _TRIED, _SAMPLE = 50, 5, 100
# The share of the mistakes on a name's examples that may remain.
_MISTAKES_LEFT = 0.5
# The share of their words that two of its examples may have in common, on average.
_MOST_ALIKE = 0.5


def coded_names(base: Classifier, examples: Sequence[Row]) -> list[Phrase]:
    """The phrases whose examples the model gets right once it reads them as a group's name."""
    rows = [Row(base.read(row.text).normalised.text, row.hate) for row in examples]
    errors = _errors(base, examples)
    names: list[Phrase] = []
    while len(names) < _MOST_NAMES:
        trials = [(_mended(base, p, rows, errors), p) for p in _suspects(rows, errors)]
        mended, name = max(trials, default=(0, None))
        if not (name and mended):
            break
        names.append(name)
        held = _holding(name, rows)
        for number in held:
            rows[number] = _renamed(rows[number], name)
        for number, error in zip(held, _errors(base, [rows[n] for n in held]), strict=True):
            errors[number] = error
    return names


def _suspects(rows: Sequence[Row], errors: Sequence[int]) -> list[Phrase]:
    """The most missed unknown words, less those that are only keeping a name company."""
    missed = [
        phrase
        for phrase in telling_phrases(
            (row.text, 1) for row, e in zip(rows, errors, strict=True) if e > 0
        )
        if not phrase.is_everyday and not names_identity(phrase.text)
    ][:_TRIED]
    misses = {p: {n for n in _holding(p, rows) if errors[n] > 0} for p in missed}

    def explains(other: Phrase, phrase: Phrase) -> bool:
        shared = len(misses[phrase] & misses[other])
        return other.error > phrase.error and shared > len(misses[phrase]) / 2

    return [
        phrase
        for phrase in missed
        if not any(explains(other, phrase) for other in missed)
        and not _one_sentence([rows[number].text for number in sorted(misses[phrase])[:_SAMPLE]])
    ]


def _one_sentence(texts: Sequence[str]) -> bool:
    """Whether they are copies of a sentence, which cannot show which of its words matters."""
    pairs = combinations((set(text.split()) for text in texts), 2)
    return fmean(len(a & b) / len(a | b) for a, b in pairs) > _MOST_ALIKE


def _mended(base: Classifier, name: Phrase, rows: Sequence[Row], errors: Sequence[int]) -> float:
    """About how many mistakes the stand-in would mend, or 0 if it leaves too many."""
    held = _holding(name, rows)
    sample = held[:_SAMPLE]
    before = sum(abs(errors[number]) for number in sample)
    after = sum(map(abs, _errors(base, [_renamed(rows[number], name) for number in sample])))
    return (before - after) * len(held) / len(sample) if after < before * _MISTAKES_LEFT else 0


def _errors(base: Classifier, rows: Sequence[Row]) -> list[int]:
    """1 for a miss, and -1 for a false alarm."""
    verdicts = base.classify_many(row.text for row in rows)
    flagged = [verdict.hate >= base.thresholds.review for verdict in verdicts]
    return [row.is_hate - is_flagged for row, is_flagged in zip(rows, flagged, strict=True)]


def _holding(name: Phrase, rows: Sequence[Row]) -> list[int]:
    pattern = name_pattern([name.text])
    return [number for number, row in enumerate(rows) if pattern.search(row.text)]


def _renamed(row: Row, name: Phrase) -> Row:
    return Row(name_pattern([name.text]).sub(STAND_IN, row.text), row.hate)
