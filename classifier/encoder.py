"""Runs the ONNX encoder."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from classifier.pair import Floats

Tokens = tuple[int, ...]

# Larger batches spill out of the processor's cache, and run slower.
_BATCH_TOKENS = 256


class Encoder:
    def __init__(self, graph: Path, threads: int) -> None:
        import onnxruntime  # Slow to import, and many commands never load a model.

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # It would keep a plan for every shape of batch, and gains no speed by it.
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def encode(self, windows: Iterable[Tokens]) -> dict[Tokens, Floats]:
        """The features of each distinct window. Equal lengths share a batch: nothing is padded."""
        by_length = defaultdict(list)
        for tokens in dict.fromkeys(windows):
            by_length[len(tokens)].append(tokens)
        features: dict[Tokens, Floats] = {}
        for length, group in by_length.items():
            size = max(1, _BATCH_TOKENS // (length + 2))
            for start in range(0, len(group), size):
                batch = group[start : start + size]
                (rows,) = self._session.run(None, {"tokens": np.array(batch, np.int64)})
                features.update(zip(batch, rows, strict=True))
        return features
