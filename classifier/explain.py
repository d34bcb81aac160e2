"""Finds the words that drove a score, by leaving them out."""

import re
from collections.abc import Callable, Sequence

# Each trial is a run of the encoder, so in a long window neighbouring words go out together.
MAX_TRIALS = 16
MAX_PARTS = 4
# A part counts if leaving it out lowers the score by this share of the largest fall.
_SHARE = 0.4
_WORD = re.compile(r"\w(?:\S*\w)?")


def driving_words(
    text: str, log_odds: Callable[[Sequence[str]], Sequence[float]]
) -> list[tuple[int, int]]:
    """The start and end of each run of words without which `text` scores much lower, in order."""
    words = [found.span() for found in _WORD.finditer(text)]
    step = -(-len(words) // MAX_TRIALS) or 1
    parts = [(words[i][0], words[i : i + step][-1][1]) for i in range(0, len(words), step)]
    if len(parts) < 2:
        return parts

    whole, *without = log_odds([text, *(text[:start] + text[end:] for start, end in parts)])
    falls = [whole - score for score in without]
    ranked = sorted(range(len(parts)), key=lambda index: -falls[index])
    least = min(falls[ranked[0]], falls[ranked[0]] * _SHARE)
    chosen = sorted(index for index in ranked[:MAX_PARTS] if falls[index] >= least)

    runs: list[tuple[int, int]] = []
    for index in chosen:
        start, end = parts[index]
        if index - 1 in chosen:
            start = runs.pop()[0]
        runs.append((start, end))
    return runs
