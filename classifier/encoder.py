"""Runs the ONNX encoder."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from classifier.pair import Floats

Tokens = tuple[int, ...]

# Larger batches spill out of the processor's cache, and run slower.
_BATCH_TOKENS = 256
# In a longer window, harmless words can drown an attack in the lower layers.
MOST_TOKENS_TO_EXIT = 28
# Values of `exit_below` beyond any log-odds.
NEVER_EXIT, ALWAYS_EXIT = -1000.0, 1000.0


class Encoder:
    """A short window that looks harmless partway up leaves there, with guessed features."""

    def __init__(self, graph: Path, exit_below: float, threads: int) -> None:
        import onnxruntime  # Slow to import, and many commands never load a model.

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # It would keep a plan for every shape of batch, and gains no speed by it.
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._exit_below = exit_below

    def encode(self, windows: Iterable[Tokens]) -> dict[Tokens, Floats]:
        """The features of each distinct window. Equal lengths share a batch: nothing is padded."""
        by_length = defaultdict(list)
        for tokens in dict.fromkeys(windows):
            by_length[len(tokens)].append(tokens)
        features: dict[Tokens, Floats] = {}
        for length, group in by_length.items():
            size = max(1, _BATCH_TOKENS // (length + 2))
            limit = self._exit_below if length <= MOST_TOKENS_TO_EXIT else NEVER_EXIT
            for start in range(0, len(group), size):
                batch = group[start : start + size]
                inputs = {"tokens": np.array(batch, np.int64), "exit_below": np.array(limit, "f")}
                (rows,) = self._session.run(None, inputs)
                features.update(zip(batch, rows, strict=True))
        return features
