"""Fits Word2Vec and GloVe, for want of a file of vectors."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from gensim.models import Word2Vec
from scipy import sparse
from torch import Tensor, nn

from training import loop
from training.papers.neural.fitting import Schedule
from training.papers.thesis.vector_files import Vectors

Sentences = Sequence[list[str]]
WIDTH, WINDOW = 100, 5
GLOVE_STEPS = 600
_GLOVE_BATCH, _GLOVE_RATE = 32_768, 0.03
# Pennington, Socher and Manning's weighting: (count / 100) ** 0.75, at most 1.
_FULL_COUNT, _POWER = 100, 0.75
# In a small corpus, nearly every word is rare.
_LEAST_COUNT, _LARGE_CORPUS = 5, 50_000


def word2vec(sentences: Sentences) -> Vectors:
    least = _least_count(sentences)
    model = Word2Vec(sentences, vector_size=WIDTH, window=WINDOW, min_count=least, sg=1, workers=1)
    return dict(zip(model.wv.index_to_key, model.wv.vectors, strict=True))


def glove(sentences: Sentences) -> Vectors:
    """Weighted least squares on the logarithm of how often two words stand near each other."""
    counts = Counter(word for sentence in sentences for word in sentence)
    least = _least_count(sentences)
    words = [word for word, count in counts.most_common() if count >= least]
    near = cooccurrences(sentences, words).tocoo()
    if not near.nnz:
        return {}
    rows, columns = torch.tensor(near.row).long(), torch.tensor(near.col).long()
    together = torch.tensor(near.data, dtype=torch.float32)
    weights, targets = (together / _FULL_COUNT).clamp(max=1) ** _POWER, together.log()

    torch.manual_seed(0)
    network = _Glove(len(words))
    groups = [{"params": list(network.parameters()), "peak": _GLOVE_RATE}]
    size = min(_GLOVE_BATCH, near.nnz)
    # Drawing pairs by their weight gives the same objective, and wastes no step on faint ones.
    reach = weights.double().cumsum(0)
    draws = (torch.rand(size, dtype=torch.float64) * reach[-1] for _ in range(GLOVE_STEPS))

    def backward(draw: Tensor) -> float:
        pairs = torch.searchsorted(reach, draw)
        loss = (network(rows[pairs], columns[pairs]) - targets[pairs]).square().mean()
        loss.backward()
        return float(loss.item())

    schedule = Schedule(GLOVE_STEPS, GLOVE_STEPS, decays=True)
    loop.train(network, torch.optim.Adam(groups, fused=True), draws, backward, schedule)
    vectors = (network.words.weight + network.contexts.weight).detach().numpy()
    return dict(zip(words, vectors, strict=True))


def cooccurrences(sentences: Sentences, words: list[str]) -> Any:
    """A sparse [word, word] matrix, to which two words d apart add 1 / d."""
    numbers = {word: number for number, word in enumerate(words)}
    gap = [-1] * WINDOW
    stream = np.array([n for s in sentences for n in [numbers.get(w, -1) for w in s] + gap])
    total = sparse.csr_matrix((len(words), len(words)))
    for distance in range(1, WINDOW + 1):
        left, right = stream[:-distance], stream[distance:]
        both = (left >= 0) & (right >= 0)
        shares = np.full(both.sum(), 1 / distance)
        total += sparse.csr_matrix((shares, (left[both], right[both])), total.shape)
    return total + total.T


class _Glove(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.words, self.contexts = nn.Embedding(size, WIDTH), nn.Embedding(size, WIDTH)
        for table in (self.words, self.contexts):
            nn.init.uniform_(table.weight, -0.5 / WIDTH, 0.5 / WIDTH)
        self.biases = nn.Parameter(torch.zeros(2, size))

    def forward(self, word: Tensor, context: Tensor) -> Tensor:
        product: Tensor = (self.words(word) * self.contexts(context)).sum(1)
        return product + self.biases[0, word] + self.biases[1, context]


def _least_count(sentences: Sentences) -> int:
    return _LEAST_COUNT if len(sentences) >= _LARGE_CORPUS else 1
