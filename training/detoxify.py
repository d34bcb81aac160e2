"""Detoxify's model: a peer to compare with, and the teacher of the offence score. Needs torch."""

from collections.abc import Callable, Sequence
from importlib import import_module

DETOXIFY = "unitary/toxic-bert"
_REVISION = "4d6c22e74ba2fdd26bc4f7238f50766b045a0d94"

# For each text, the log-odds of each label: "toxic", "insult", "identity_hate" and others.
Detoxify = Callable[[Sequence[str]], list[dict[str, float]]]


def load_detoxify() -> Detoxify:
    """Raises OSError if it cannot be downloaded."""
    transformers = import_module("transformers")
    pipeline = transformers.pipeline("text-classification", DETOXIFY, revision=_REVISION)

    def log_odds(texts: Sequence[str]) -> list[dict[str, float]]:
        by_length = sorted(dict.fromkeys(texts), key=len)
        outputs = pipeline(
            by_length, batch_size=48, truncation=True, top_k=None, function_to_apply="none"
        )
        by_text = dict(zip(by_length, outputs, strict=True))
        return [{output["label"]: output["score"] for output in by_text[text]} for text in texts]

    return log_odds
