"""The papers' recurrent networks, and the numbering of the words that they read."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from math import inf

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence, pack_padded_sequence, pad_packed_sequence

from training.papers.data import Post

Splitter = Callable[[Post], list[str]]
UNKNOWN = 0


def words(post: Post) -> list[str]:
    return re.findall(r"\w+(?:'\w+)?", post.normalised.text)


class Vocabulary:
    def __init__(self, known: Iterable[str], split: Splitter) -> None:
        self.numbers = {word: number for number, word in enumerate(known, UNKNOWN + 1)}
        self._split = split

    @staticmethod
    def commonest(posts: Iterable[Post], split: Splitter, most: int | None = None) -> "Vocabulary":
        counts = Counter(word for post in posts for word in split(post))
        return Vocabulary((word for word, _ in counts.most_common(most)), split)

    def __len__(self) -> int:
        return len(self.numbers) + 1

    def encode(self, post: Post) -> list[int]:
        return [self.numbers.get(word, UNKNOWN) for word in self._split(post)] or [UNKNOWN]


class Lstm(nn.Module):
    """Teh and Cheng's Figure 4: embedding, dropout, LSTM, a dense layer, dropout, output."""

    WIDTH, DROPOUT = 32, 0.5

    def __init__(self, vocabulary: int, both_ways: bool) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary, self.WIDTH)
        # As in Keras, which they used. Torch's own start is 35 times wider, and drowns rare words.
        nn.init.uniform_(self.embedding.weight, -0.05, 0.05)
        self.dropout = nn.Dropout(self.DROPOUT)
        self.lstm = nn.LSTM(self.WIDTH, self.WIDTH, bidirectional=both_ways)
        self.dense = nn.Linear(self.WIDTH * (1 + both_ways), self.WIDTH)
        self.output = nn.Linear(self.WIDTH, 1)

    def forward(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        _, (last, _) = self.lstm(_packed(self.dropout(self.embedding(tokens)), lengths))
        hidden = self.dense(last.transpose(0, 1).flatten(1)).relu()
        logits: Tensor = self.output(self.dropout(hidden))
        return logits


class AttentionBiLstm(nn.Module):
    """The thesis's chapter 6: a softmax over the words weighs the BiLSTM's states."""

    UNITS = 100

    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        self.embedding = nn.Embedding(len(vectors), vectors.shape[1], _weight=vectors.clone())
        self.lstm = nn.LSTM(vectors.shape[1], self.UNITS, bidirectional=True)
        self.attention = nn.Sequential(
            nn.Linear(2 * self.UNITS, self.UNITS), nn.Tanh(), nn.Linear(self.UNITS, 1, bias=False)
        )
        self.output = nn.Linear(2 * self.UNITS, 1)

    def forward(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        packed, _ = self.lstm(_packed(self.embedding(tokens), lengths))
        states, _ = pad_packed_sequence(packed, batch_first=True)
        padding = torch.arange(states.shape[1]) >= lengths[:, None]
        weights = self.attention(states).masked_fill(padding[..., None], -inf).softmax(1)
        logits: Tensor = self.output((weights * states).sum(1))
        return logits


def _packed(embedded: Tensor, lengths: Tensor) -> PackedSequence:
    return pack_padded_sequence(embedded, lengths, batch_first=True, enforce_sorted=False)
