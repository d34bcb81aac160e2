"""Reads word vectors as word2vec (text or .bin), GloVe and fastText (.vec) write them."""

import gzip
import re
import zlib
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import NDArray

from bot.errors import UserError

Vector = NDArray[np.float32]
Vectors = dict[str, Vector]
_WORD_AND_SPARE_NUMBERS = re.compile(r"[^\W\d]+( -?\d[\d.e-]*)+")
_FORMATS = "Give word2vec's text or .bin format, GloVe's .txt or fastText's .vec, plain or gzipped."


def read_vectors(path: Path, wanted: Collection[str]) -> Vectors:
    """Those of the wanted words, in lower case. Of a word's spellings, the first counts."""
    if path.suffix.lower() == ".zip":
        raise UserError(f"{path} is an archive: unpack it, and give one of its files.")
    found: Vectors = {}
    is_binary = path.name.lower().removesuffix(".gz").endswith(".bin")
    try:
        for word, vector in _binary(path, wanted) if is_binary else _text(path, wanted):
            if not np.isfinite(vector).all():
                raise UserError(f"{path} holds a vector that is not finite: export it again.")
            found.setdefault(word, vector)
    except (ValueError, EOFError, MemoryError, zlib.error, gzip.BadGzipFile) as error:
        raise UserError(f"{path} is cut short, or holds no word vectors. {_FORMATS}") from error
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if not found:
        raise UserError(f"{path} has a vector for no word of the texts. {_FORMATS}")
    return found


def _binary(path: Path, wanted: Collection[str]) -> Iterator[tuple[str, Vector]]:
    # Absolute, since gensim would take some relative paths for addresses to download.
    whole = KeyedVectors.load_word2vec_format(
        str(path.absolute()), binary=True, unicode_errors="replace"
    )
    for word, vector in zip(whole.index_to_key, whole.vectors, strict=True):
        if word and word.lower() in wanted:
            yield word.lower(), vector.copy()


def _text(path: Path, wanted: Collection[str]) -> Iterator[tuple[str, Vector]]:
    """Streamed, since these files run to gigabytes. GloVe's have words with spaces in them."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig", errors="replace") as file:
        lines = _lines(file)
        first = next(lines, (1, ""))
        cells = first[1].split(" ")
        if len(cells) == 2 and all(map(str.isdecimal, cells)):
            left, width = map(int, cells)
        else:
            left, width, lines = 0, len(cells) - 1, chain([first], lines)
        if not width:
            raise ValueError
        for number, line in lines:
            left -= 1
            word, *values = line.rsplit(" ", width)
            try:
                if len(values) < width or _WORD_AND_SPARE_NUMBERS.fullmatch(word):
                    raise ValueError
                if word.lower() in wanted:
                    yield word.lower(), np.array(values, np.float32)
            except ValueError as error:
                raise UserError(
                    f"{path}, line {number} is not a word and {width} numbers. {_FORMATS}"
                ) from error
        if left > 0:
            raise EOFError


def _lines(file: Iterable[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(file, start=1):
        if line := line.replace("\t", " ").rstrip(" \n"):
            yield number, line
