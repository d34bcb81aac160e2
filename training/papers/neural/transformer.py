"""A pretrained encoder under one or two linear heads."""

import logging
from copy import deepcopy
from typing import Any

import torch
import transformers
from torch import Tensor, nn

from bot.errors import UserError
from training.loop import fast_arithmetic
from training.papers.data import Post
from training.papers.neural.fitting import MAX_TOKENS

BERT = "google-bert/bert-base-uncased"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_REVISIONS = {
    BERT: "86b5e0934494bd15c9632b12f734a8a67f723594",
    MINILM: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}


class Pretrained:
    def __init__(self, name: str) -> None:
        self.name = name
        # It would report, as if it were a fault, that the checkpoint's own task head goes unused.
        logging.getLogger("transformers").setLevel(logging.ERROR)
        source: dict[str, Any] = {"revision": _REVISIONS.get(name), "trust_remote_code": False}
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, **source)
            self._encoder = transformers.AutoModel.from_pretrained(
                name, attn_implementation="eager", dtype=torch.float32, **source
            )
        except (OSError, ValueError) as error:
            raise UserError(
                f"Cannot load the encoder {name}: check the name and the connection to "
                "Hugging Face, or give --encoder a folder that holds a BERT-like model."
            ) from error

    def encode(self, post: Post) -> list[int]:
        text = post.normalised.text
        tokens: list[int] = self._tokenizer.encode(text, truncation=True, max_length=MAX_TOKENS)
        return tokens

    def network(self, heads: int = 1) -> "Transformer":
        return Transformer(deepcopy(self._encoder), heads)


class Transformer(nn.Module):
    def __init__(self, encoder: Any, heads: int) -> None:
        super().__init__()
        self.encoder = encoder
        # Frozen, so that words which no training row holds stay in step with those which do.
        encoder.get_input_embeddings().requires_grad_(False)
        self.heads = nn.Linear(encoder.config.hidden_size, heads)

    def forward(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        present = torch.arange(tokens.shape[1]) < lengths[:, None]
        with fast_arithmetic():
            states = self.encoder(tokens, attention_mask=present.long()).last_hidden_state
        mean = (states.float() * present[..., None]).sum(1) / lengths[:, None]
        logits: Tensor = self.heads(mean)
        return logits
