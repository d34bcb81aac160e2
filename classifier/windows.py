"""Cuts a text into the overlapping stretches that the encoder reads."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from classifier.tokenizer import Tokenizer

_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?]) ")


class Window(NamedTuple):
    tokens: tuple[int, ...]
    # The normalised text of the tokens, and where in the whole it starts.
    text: str
    start: int


def cut_windows(text: str, tokenizer: Tokenizer, size: int) -> list[Window]:
    """Windows of at most `size` tokens that cover a normalised text. An empty text has none."""
    tokens = tokenizer.tokens(text)
    if len(tokens) <= size:
        return [Window(tuple(tokens), text, 0)] if tokens else []

    offsets = tokenizer.spans(text)
    words, sentences = [], []
    for index in range(1, len(tokens)):
        end_of_last = offsets[index - 1][1]
        if gap := text[end_of_last : offsets[index][0]]:
            words.append(index)
            if "\n" in gap or text[end_of_last - 1] in ".!?":
                sentences.append(index)
    return [
        Window(tuple(tokens[a:b]), text[offsets[a][0] : offsets[b - 1][1]], offsets[a][0])
        for a, b in _stretches(len(tokens), size, sentences, words)
    ]


def sentences_and_pairs(text: str) -> tuple[list[str], list[str]]:
    """A normalised text's sentences, and each two of them that are neighbours on a line."""
    lines = [_BETWEEN_SENTENCES.split(line) for line in text.split("\n")]
    pairs = [f"{first} {second}" for line in lines for first, second in pairwise(line)]
    return [sentence for line in lines for sentence in line], pairs


def _stretches(
    total: int, size: int, sentences: list[int], words: list[int]
) -> Iterator[tuple[int, int]]:
    """Any run of up to a quarter of `size` tokens lies whole in some stretch.

    Cuts fall between sentences where they can, since half a sentence may say the opposite.
    """

    def cut(earliest: int, latest: int) -> int:
        for cuts in (sentences, words):
            index = bisect_right(cuts, latest)
            if index and cuts[index - 1] >= earliest:
                return cuts[index - 1]
        return latest

    overlap = size // 4
    start = 0
    while total - start > size:
        end = cut(start + size * 2 // 3, start + size)
        yield start, end
        start = cut(start + overlap, end - overlap)
    yield start, total
