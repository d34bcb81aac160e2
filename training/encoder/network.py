"""A pretrained DeBERTa-v3 with a forward pass made for short texts on a CPU.

Two things make it faster than the stock one, with the same result. Several texts share a line of
the batch, each attending only to itself, so nothing is spent on padding: DeBERTa knows only
relative positions, so a text reads the same wherever it sits. And only the relative positions
that a line can hold are projected, not all 512.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

PADDING = -1


class Network(nn.Module):
    """Maps packed texts to two logits each: hate and offensive."""

    def __init__(
        self, pretrained: Any, embedding_rows: list[int], frozen_layers: int, exit_layer: int = 0
    ) -> None:
        super().__init__()
        self.exit_layer = exit_layer
        self.attention_heads: int = pretrained.config.num_attention_heads
        self.layers = pretrained.encoder.layer
        self.embedding_norm = pretrained.embeddings.LayerNorm.requires_grad_(False)
        # Frozen, so that words which no training row holds stay in step with those which do.
        self.embeddings = pretrained.embeddings.word_embeddings.weight.detach()[embedding_rows]
        self.positions: Tensor = pretrained.encoder.get_rel_embedding().detach()
        self.layers[:frozen_layers].requires_grad_(False)
        self.head = nn.Linear(pretrained.config.hidden_size, 2)
        # Never served: it makes the lower layers learn enough for a text to leave after them.
        self.early_head = nn.Linear(pretrained.config.hidden_size, 2) if exit_layer else None

    def forward(self, tokens: Tensor, owners: Tensor) -> Tensor:
        """Logits by [head, text, label]: the last head first, then any early one.

        `owners` numbers, from 0, the text that each token belongs to, or is PADDING.
        """
        last, *early = self.features(tokens, owners)
        logits = [self.head(last)]
        if self.early_head:
            logits.append(self.early_head(*early))
        return torch.stack(logits)

    def features(self, tokens: Tensor, owners: Tensor) -> list[Tensor]:
        """The mean of each text's hidden states at the last layer, then at any exit layer."""
        mask = torch.where(owners[:, None, :, None] == owners[:, None, None, :], 0.0, -1e9)
        hidden = self.embedding_norm(self.embeddings[tokens])
        read = []
        for depth, layer in enumerate(self.layers, 1):
            output = layer.attention.output
            hidden = output.LayerNorm(hidden + output.dense(self._attend(layer, hidden, mask)))
            inner = functional.gelu(layer.intermediate.dense(hidden))
            hidden = layer.output.LayerNorm(hidden + layer.output.dense(inner))
            if depth in (self.exit_layer, len(self.layers)):
                read.append(hidden.flatten(0, 1))
        members = (owners.flatten() == torch.arange(int(owners.max()) + 1)[:, None]).float()
        return [members @ states / members.sum(1, keepdim=True) for states in reversed(read)]

    def position_tables(self, layer: Any, length: int) -> tuple[Tensor, Tensor]:
        """Query and key of each distance from 1 - length to length - 1: [heads, width, distance].

        Holds for lengths up to 128, beyond which DeBERTa puts distances into buckets.
        """
        middle = len(self.positions) // 2
        near = self.positions[middle - length + 1 : middle + length]
        attention = layer.attention.self
        query, key = (
            project(near).view(len(near), self.attention_heads, -1).permute(1, 2, 0)
            for project in (attention.query_proj, attention.key_proj)
        )
        return query, key

    def _attend(self, layer: Any, hidden: Tensor, mask: Tensor) -> Tensor:
        lines, length, _ = hidden.shape
        attention = layer.attention.self
        query, key, value = (
            project(hidden).view(lines, length, self.attention_heads, -1).transpose(1, 2)
            for project in (attention.query_proj, attention.key_proj, attention.value_proj)
        )
        position_query, position_key = self.position_tables(layer, length)
        steps = torch.arange(length)
        distance = (steps[:, None] - steps + length - 1).expand(*query.shape[:3], length)
        scores = (
            query @ key.mT
            + (query @ position_key).gather(-1, distance)
            + (key @ position_query).gather(-1, distance.mT).mT
        )
        weights = torch.add(mask, scores, alpha=(3 * query.shape[-1]) ** -0.5).softmax(-1)
        context: Tensor = (weights @ value).transpose(1, 2).flatten(2)
        return context
