"""Turns a cased SentencePiece vocabulary into a smaller, lower-case one."""

import json
from collections.abc import Iterable

from tokenizers import Tokenizer, models, pre_tokenizers, processors

SPECIAL = ("[PAD]", "[CLS]", "[SEP]", "[UNK]")
# Below this code point lie the Latin, Greek and Cyrillic letters, which can always be spelt out.
_ALPHABETS_END = 0x500


def fold_vocabulary(
    cased: Tokenizer, texts: Iterable[str], common: int
) -> tuple[Tokenizer, list[int]]:
    """A lower-case tokenizer, and for each of its pieces the pretrained embedding row to use.

    The model reads lower-cased text, but was pretrained on "Muslims" and "I", hardly on "muslims"
    and "i". So each piece takes the embedding of its commonest spelling. The `common` most
    frequent pieces are kept, and those rarer ones that `texts` use.
    """
    vocabulary = json.loads(cased.to_str())["model"]["vocab"]
    by_frequency = sorted(enumerate(vocabulary), key=lambda entry: -entry[1][1])
    folded: dict[str, tuple[int, float]] = {}
    for row, (piece, score) in by_frequency:
        if score < 0:  # Special and byte pieces score 0.
            folded.setdefault(piece.lower(), (row, score))

    everything = _tokenizer({piece: score for piece, (_, score) in folded.items()})
    used = {piece for text in texts for piece in everything.encode(text).tokens}
    kept = {
        piece: entry
        for rank, (piece, entry) in enumerate(folded.items())
        if rank < common or piece in used or (len(piece) == 1 and ord(piece) < _ALPHABETS_END)
    }
    pieces = [piece for piece, _ in vocabulary]
    rows = [pieces.index(piece) for piece in SPECIAL] + [row for row, _ in kept.values()]
    return _tokenizer({piece: score for piece, (_, score) in kept.items()}), rows


def _tokenizer(scores: dict[str, float]) -> Tokenizer:
    pieces = [(piece, 0.0) for piece in SPECIAL] + list(scores.items())
    tokenizer = Tokenizer(models.Unigram(pieces, SPECIAL.index("[UNK]"), False))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    tokenizer.post_processor = processors.TemplateProcessing(
        single="[CLS] $A [SEP]",
        special_tokens=[(piece, SPECIAL.index(piece)) for piece in ("[CLS]", "[SEP]")],
    )
    return tokenizer
