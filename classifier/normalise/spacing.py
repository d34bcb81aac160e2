"""Words spelt out letter by letter: "s p a c e d" and "d.o.t.t.e.d"."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from math import log

from classifier.normalise.english import BASIC, COMMON, FREQUENT, english
from classifier.normalise.glyphs import FROM_LEET
from classifier.normalise.rewrite import Edit, Normalised
from classifier.normalise.vocabulary import LONGEST_WORD, Vocabulary

_GLYPH = r"(?:[^\W_]|[@$]|(?<= )!(?= \w))"
_GAP = r"[\s._*/\\,~+=|·•:-]"
_RUN = re.compile(
    rf"(?<![^\W_])(?<![@$])(?<!\w'){_GLYPH}(?:{_GAP}{{1,5}}+{_GLYPH}(?![^\W_]|[@$])){{2,}}+"
)
_SIGN = re.compile(rf"{_GAP}[\w@$!]{_GAP}{{1,5}}+[\w@$!](?![^\W_])")
_NOT_GAP = re.compile(r"[^\W_]|[@$!]")

_LONGEST_SEGMENT = 14
# A word costs this and the logarithm of its rank, so a stray letter costs as much as a rare word.
_WORD_COST = 3.0
_STRAY_COST = 13.0

_Glyphs = list[re.Match[str]]


def join_spaced(draft: Normalised, vocabulary: Vocabulary) -> None:
    if not _SIGN.search(draft.text):
        return
    draft.suspect = True
    runs = [list(_NOT_GAP.finditer(draft.text, *run.span())) for run in _RUN.finditer(draft.text)]
    runs = [run for run in runs if 3 * sum(glyph[0].isalpha() for glyph in run) >= len(run)]
    readings = [
        [word for group in _groups(run) for word in _read(group, vocabulary)] for run in runs
    ]
    convincing = [
        _convinces(words, len(run), vocabulary) for run, words in zip(runs, readings, strict=True)
    ]
    # One who spells out several words is spelling out the doubtful ones too.
    habit = sum(convincing) > 1
    edits: list[Edit] = []
    for words, convinces in zip(readings, convincing, strict=True):
        if convinces or habit:
            edits += _with_spaces(words, draft.text)
        else:
            edits += (word for word in words if len(word[2]) > 3 and word[2] in vocabulary.sought)
    draft.apply(edits)


def _convinces(words: list[Edit], letters: int, vocabulary: Vocabulary) -> bool:
    """Initials, keys and grades also come as single letters, and hold a short word by chance."""
    known = [word for _, _, word in words if word in vocabulary]
    return sum(map(len, known)) >= 0.8 * letters and any(
        len(word) > 3 or word in vocabulary.sought for word in known
    )


def _groups(run: _Glyphs) -> Iterator[_Glyphs]:
    """Split where the writer marked the end of a word, with a wider gap or a space among dots."""
    gaps = [left.string[left.end() : right.start()] for left, right in pairwise(run)]
    widths = [len(gap) + sum(map(str.isspace, gap)) for gap in gaps]
    usual = sorted(widths)[len(widths) // 3]
    first = 0
    for end, (gap, width) in enumerate(zip(gaps, widths, strict=True), 1):
        if width > usual and width > len(gap):
            yield run[first:end]
            first = end
    yield run[first:]


def _read(group: _Glyphs, vocabulary: Vocabulary) -> Iterator[Edit]:
    typed = "".join(glyph[0] for glyph in group)
    if 1 < len(typed) <= LONGEST_WORD and (word := vocabulary.read(typed)):
        yield group[0].start(), group[-1].end(), word
        return
    letters = typed.lower().translate(FROM_LEET)
    for start, end in _segment(letters, vocabulary):
        word = letters[start:end] if letters[start:end] in vocabulary else typed[start:end]
        yield group[start].start(), group[end - 1].end(), word


def _segment(letters: str, vocabulary: Vocabulary) -> Iterator[tuple[int, int]]:
    """The cheapest way to cut letters into words. Strays in a row make one unknown word."""
    ranks, sought = english(), vocabulary.sought
    costs = [0.0]
    starts: list[int | None] = [None]
    for end in range(1, len(letters) + 1):
        best, best_start = costs[-1] + _STRAY_COST, None
        for start in range(max(0, end - _LONGEST_SEGMENT), end):
            word = letters[start:end]
            place = ranks.get(word)
            if word in sought:
                place = BASIC if word in vocabulary.likely else min(place or COMMON, COMMON)
            elif place is None or (place > FREQUENT and len(word) < 3):
                continue
            cost = costs[start] + _WORD_COST + log(place + 5)
            if cost < best:
                best, best_start = cost, start
        costs.append(best)
        starts.append(best_start)
    # The start of the word that each letter is in, or None for a stray.
    owners: list[int | None] = []
    while (end := len(letters) - len(owners)) > 0:
        first = starts[end]
        owners += [first] * (1 if first is None else end - first)
    position = 0
    for _, members in groupby(reversed(owners)):
        length = len(list(members))
        yield position, position + length
        position += length


def _with_spaces(words: list[Edit], text: str) -> Iterator[Edit]:
    """Set the words of "a.b.c.d" apart by spaces, not by the dots that are left."""
    yield words[0]
    for (_, end, _), word in pairwise(words):
        if word[0] - end == 1 and not text[end].isspace():
            yield end, word[0], " "
        yield word
