"""Finds the words that drove a score, by leaving them out."""

import re
from collections.abc import Callable, Sequence

# Each trial is a run of the encoder. A text with more words than this is searched twice: in
# groups of neighbouring words, then word by word within the groups that mattered.
MAX_TRIALS = 16
MAX_PARTS = 4
# A part counts if leaving it out lowers the score by this share of the largest fall.
_SHARE = 0.2
_WORD = re.compile(r"\w(?:\S*\w)?")

Stretch = tuple[int, int]
Scorer = Callable[[Sequence[str]], Sequence[float]]


def driving_words(text: str, log_odds: Scorer) -> list[Stretch]:
    """The start and end of each run of words without which `text` scores much lower, in order."""
    words = [found.span() for found in _WORD.finditer(text)]
    suspects = words
    if len(words) > MAX_TRIALS:
        step = -(-len(words) // MAX_TRIALS)
        groups = [(words[i][0], words[i : i + step][-1][1]) for i in range(0, len(words), step)]
        groups = _weightiest(text, groups, log_odds)
        suspects = [word for word in words if any(a <= word[0] < b for a, b in groups)]
    chosen = _weightiest(text, suspects, log_odds)

    runs: list[Stretch] = []
    for before, word in zip([None, *words], words, strict=False):
        if word in chosen:
            runs.append((runs.pop()[0], word[1]) if before in chosen else word)
    return runs


def _weightiest(text: str, parts: list[Stretch], log_odds: Scorer) -> list[Stretch]:
    if len(parts) < 2:
        return parts
    whole, *without = log_odds([text, *(text[:start] + text[end:] for start, end in parts)])
    falls = sorted(zip((whole - score for score in without), parts, strict=True), reverse=True)
    least = min(falls[0][0], falls[0][0] * _SHARE)
    return [part for fall, part in falls[:MAX_PARTS] if fall >= least]
