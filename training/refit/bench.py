"""Tries out many heads over one encoder, without normalising or encoding any text twice."""

import copy
import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

from classifier import Classifier
from classifier.bundle import Bundle
from classifier.encoder import Encoder, Tokens
from classifier.judge import Reading
from classifier.pair import Floats, Heads
from classifier.tokenizer import Tokenizer

_CHUNK = 64


class _RememberingEncoder(Encoder):
    def __init__(self, bundle: Bundle) -> None:
        # Batches of short texts are too small to split among cores, so each core takes its own.
        super().__init__(bundle.encoder, bundle.exit_below, threads=1)
        self.known: dict[Tokens, Floats] = {}

    def encode(self, windows: Iterable[Tokens]) -> dict[Tokens, Floats]:
        unknown = sorted(set(windows).difference(self.known), key=len)
        chunks = [unknown[start : start + _CHUNK] for start in range(0, len(unknown), _CHUNK)]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for features in pool.map(super().encode, chunks):
                self.known.update(features)
        return self.known


class Bench(Classifier):
    """Gives the very verdicts that the bot would. Its variants share what it has worked out."""

    def __init__(self, bundle: Bundle) -> None:
        super().__init__(bundle)
        self.encoder = _RememberingEncoder(bundle)
        self._first_reading = cache(super().read)
        self._readings: dict[str, Reading] = {}

    def read(self, text: str) -> Reading:
        if text not in self._readings:
            reading = self._first_reading(text)
            self._readings[text] = reading._replace(windows=self._windows(reading.normalised.text))
        return self._readings[text]

    def with_heads(self, heads: Heads) -> "Bench":
        other = copy.copy(self)
        other.bundle = replace(self.bundle, heads=heads)
        return other

    def with_coded_names(self, names: Sequence[str]) -> "Bench":
        other = copy.copy(self)
        other.bundle = replace(self.bundle, coded_names=tuple(names))
        other._tokenizer, other._readings = Tokenizer(self._tokenizer.model, names), {}
        return other
