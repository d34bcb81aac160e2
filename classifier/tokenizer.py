"""Cuts normalised text into the pieces that the encoder knows."""

import re
from collections.abc import Iterable, Sequence

from sentencepiece import SentencePieceProcessor

from classifier.normalise import Normalised
from classifier.verdict import Span

# What a coded name for a group of people is read as.
STAND_IN = "immigrants"


def name_pattern(names: Iterable[str]) -> re.Pattern[str]:
    spellings = (r"\W+".join(map(re.escape, name.split())) for name in names)
    return re.compile(rf"\b(?:{'|'.join(spellings)})\b")


class Tokenizer:
    def __init__(self, model: bytes, coded_names: Sequence[str] = ()) -> None:
        """`model` is a SentencePiece model."""
        self.model = model
        self._pieces = SentencePieceProcessor(model_proto=model)
        self._names = name_pattern(coded_names) if coded_names else None

    def tokens(self, text: str) -> list[int]:
        if self._names:
            text = self._names.sub(STAND_IN, text)
        tokens: list[int] = self._pieces.encode(text.replace("\n", " "))
        return tokens

    def spans(self, text: str) -> list[Span]:
        """Where each token lies in the text, without the space before it."""
        read = Normalised(text)
        if self._names:
            read.replace(self._names, STAND_IN)
        line = read.text.replace("\n", " ")
        spans = []
        for start, end in self._pieces.encode(line, return_type="offset_mapping")["offsets"]:
            # A space that is a token by itself belongs to the letter after it.
            start = end - len(line[start:end].lstrip())
            spans.append(read.span(start, max(end, start + 1)))
        return spans
