"""Section 5.1: five ways to turn texts into numbers, each fitted on the training rows alone."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from gensim.models.doc2vec import Doc2Vec, TaggedDocument, train_document_dbow
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.preprocessing import MinMaxScaler
from vaderSentiment.vaderSentiment import NEGATE, SentimentIntensityAnalyzer

from bot.errors import UserError
from training.papers.scoring import Floats
from training.papers.tasks import Task
from training.papers.thesis.cleaning import stems, without_links

_DOC2VEC_WIDTH, _DOC2VEC_EPOCHS = 100, 20


class Matrices(NamedTuple):
    train: Any
    dev: Any
    test: Any


def extract(task: Task) -> dict[str, Matrices]:
    parts = task.train, task.dev, task.test
    stemmed = [[stems(post.text) for post in part] for part in parts]
    if not any(stemmed[0]):
        raise UserError("The training texts hold nothing but stop words: add fuller ones.")
    sentiments = [np.array([sentiment(post.text) for post in part]) for part in parts]
    features = {
        "Bag of words": _fitted(CountVectorizer(analyzer=list, dtype=np.float64), stemmed),
        "TF-IDF": _fitted(TfidfVectorizer(analyzer=list), stemmed),
        # From 0 to 1, like the TF-IDF beside which they will stand.
        "Sentiment": _fitted(MinMaxScaler(clip=True), sentiments),
        "Doc2Vec": _fitted(MinMaxScaler(clip=True), _doc2vec(stemmed)),
    }
    together = (
        sparse.hstack([sparse.csr_matrix(block) for block in blocks], "csr")
        for blocks in zip(*features.values(), strict=True)
    )
    return features | {"Combined": Matrices(*together)}


def sentiment(text: str) -> tuple[int, int, int]:
    """The sum of +1 for each positive word and -1 for each negative one, and the count of each."""
    words = re.findall(r"[^\W\d_]+(?:'t)?", without_links(text).lower().replace("’", "'"))
    signs = [_polarities().get(word, 0) for word in words]
    return sum(signs), signs.count(1), signs.count(-1)


@cache
def _polarities() -> dict[str, int]:
    """VADER's words. The thesis counts a negation as negative."""
    valences = SentimentIntensityAnalyzer().lexicon
    signs = {word: int(np.sign(valence)) for word, valence in valences.items()}
    return signs | dict.fromkeys(NEGATE, -1)


def _fitted(transformer: Any, parts: Sequence[Any]) -> Matrices:
    transformer.fit(parts[0])
    return Matrices(*map(transformer.transform, parts))


def _doc2vec(parts: Sequence[list[list[str]]]) -> list[Floats]:
    """Training texts are inferred like the others, or the two would not be alike."""
    documents = [TaggedDocument(words, [number]) for number, words in enumerate(parts[0])]
    size = {"vector_size": _DOC2VEC_WIDTH, "epochs": _DOC2VEC_EPOCHS}
    # No word is skipped for being common: with the stop words gone, those are the telling ones.
    model = Doc2Vec(documents, dm=0, min_count=1, sample=0, workers=1, **size)
    rates = np.linspace(model.alpha, model.min_alpha, model.epochs).tolist()

    def infer(words: list[str]) -> Any:
        # As infer_vector, but from zero: that starts from a hash which differs in each process.
        vector = np.zeros((1, _DOC2VEC_WIDTH), np.float32)
        frozen = {"learn_words": False, "learn_hidden": False}
        own = {"doctag_vectors": vector, "doctags_lockf": np.ones(1, np.float32)}
        for rate in rates:
            train_document_dbow(model, words, [0], rate, **frozen, **own)
        return vector[0]

    return [np.array([infer(words) for words in part], np.float64) for part in parts]
