"""Turns a cased SentencePiece vocabulary into a smaller, lower-case one."""

from collections.abc import Iterable, Sequence

from sentencepiece.sentencepiece_model_pb2 import ModelProto

from classifier.tokenizer import Tokenizer

SPECIAL = ("[PAD]", "[CLS]", "[SEP]", "[UNK]")
PAD, CLS, SEP, UNK = range(len(SPECIAL))
# Below this code point lie the Latin, Greek and Cyrillic letters, which can always be spelt out.
_ALPHABETS_END = 0x500

# A piece of a word, and its log-probability.
Piece = tuple[str, float]


def fold_vocabulary(
    cased: Sequence[Piece], texts: Iterable[str], common: int
) -> tuple[Tokenizer, list[int]]:
    """A lower-case tokenizer, and for each of its pieces the pretrained embedding row to use.

    The model reads lower-cased text, but was pretrained on "Muslims" and "I", hardly on "muslims"
    and "i". So each piece takes the embedding of its commonest spelling. The `common` most
    frequent pieces are kept, and those rarer ones that `texts` use.
    """
    by_frequency = sorted(enumerate(cased), key=lambda entry: -entry[1][1])
    folded: dict[str, tuple[int, float]] = {}
    for row, (piece, score) in by_frequency:
        if score < 0:  # Special and byte pieces score 0.
            folded.setdefault(piece.lower(), (row, score))

    everything = tokenizer_of((piece, score) for piece, (_, score) in folded.items())
    used = {token - len(SPECIAL) for text in texts for token in everything.tokens(text)}
    kept = {
        piece: entry
        for rank, (piece, entry) in enumerate(folded.items())
        if rank < common or rank in used or (len(piece) == 1 and ord(piece) < _ALPHABETS_END)
    }
    pieces = [piece for piece, _ in cased]
    rows = [pieces.index(piece) for piece in SPECIAL] + [row for row, _ in kept.values()]
    return tokenizer_of((piece, score) for piece, (_, score) in kept.items()), rows


def tokenizer_of(pieces: Iterable[Piece]) -> Tokenizer:
    model, kinds = ModelProto(), ModelProto.SentencePiece
    for token, piece in enumerate(SPECIAL):
        model.pieces.add(piece=piece, type=kinds.UNKNOWN if token == UNK else kinds.CONTROL)
    for piece, score in pieces:
        model.pieces.add(piece=piece, score=score)
    return Tokenizer(model.SerializeToString())
