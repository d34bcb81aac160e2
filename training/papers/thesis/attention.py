"""Chapter 6: a BiLSTM with attention, on word vectors, for hate and for profanity."""

import logging
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from bot.errors import UserError
from training.corpora import SOURCES
from training.papers.data import Post
from training.papers.neural import epochs
from training.papers.neural.fitting import Plan, fit
from training.papers.neural.recurrent import UNKNOWN, AttentionBiLstm, Vocabulary
from training.papers.scoring import Triple, measure
from training.papers.study import Study
from training.papers.tasks import Task
from training.papers.thesis import embeddings, published
from training.papers.thesis.cleaning import cleaned_tasks, content_words
from training.papers.thesis.vector_files import Vectors, read_vectors

log = logging.getLogger(__name__)

PLAN = Plan(epochs=10, rate=1e-3)


def run(study: Study) -> None:
    tasks = cleaned_tasks(study)
    trained_on = list(Vocabulary.commonest(tasks[0].train, _words).numbers)
    # Looking a word up learns nothing from the test rows, so their words may have vectors too.
    wanted = {word for post in study.data.posts for word in _words(post)}
    if study.vectors:
        sets = {str(path): read_vectors(path, wanted) for path in study.vectors}
    else:
        sets = _fit_vectors(study, tasks[0])

    inputs = {}
    study.figures["coverage"] = {}
    for name, vectors in sets.items():
        known = dict.fromkeys([*trained_on, *sorted(wanted & vectors.keys())])
        vocabulary = Vocabulary(known, _words)
        inputs[name] = partial(AttentionBiLstm, _table(vocabulary, vectors)), vocabulary.encode
        study.figures["coverage"][name] = share = len(wanted & vectors.keys()) / max(len(wanted), 1)
        study.note(f"{name} has vectors for {share:.0%} of the texts' different words.")

    for task in tasks:
        rows = epochs.oversampled(task, PLAN.epochs)
        results = []
        for name, (build, encode) in inputs.items():
            scores = fit(study, f"{name}, {task.label}", build, encode, task, rows, PLAN)
            results.append(measure(name, task, scores, _published(task, name)))
        study.compare(task.label, task.label.capitalize(), task, results, published.HEADING)


def _published(task: Task, name: str) -> Triple | None:
    """A file's kind is known only if its name gives it."""
    kinds = published.ATTENTION[task.label]
    return next((kinds[kind] for kind in kinds if kind.lower() in Path(name).name.lower()), None)


def _words(post: Post) -> list[str]:
    """Not stemmed, since files of vectors hold whole words."""
    return content_words(post.text)


def _fit_vectors(study: Study, task: Task) -> dict[str, Vectors]:
    texts = [post.text for post in task.train]
    source = "the file's training rows"
    if not study.data.is_own:
        source = "the training splits of the public corpora"
        names = [name for name in SOURCES if SOURCES[name].trains]
        texts = [row.text for name in names for row in study.corpora.rows(name, "train")]
    held_out = {tuple(_words(post)) for post in task.dev + task.test}
    distinct = dict.fromkeys(tuple(content_words(text)) for text in texts)
    sentences = [list(words) for words in distinct if words and words not in held_out]
    if not sentences:
        raise UserError(
            f"No text in {source} differs from the held-out ones but in stop words and numbers: "
            "add more varied texts, or give --vectors."
        )
    study.note(
        f"No --vectors given, so Word2Vec and GloVe are fitted here, on {source}: "
        f"{len(sentences):,} texts, {sum(map(len, sentences)):,} words."
    )
    log.info("Fitting Word2Vec")
    word2vec = embeddings.word2vec(sentences)
    log.info("Fitting GloVe")
    return {"Word2Vec": word2vec, "GloVe": embeddings.glove(sentences)}


def _table(vocabulary: Vocabulary, vectors: Vectors) -> Tensor:
    """A training word with no vector starts small and random. An unknown word is zero."""
    width = len(next(iter(vectors.values()))) if vectors else embeddings.WIDTH
    table = torch.randn(len(vocabulary), width, generator=torch.Generator().manual_seed(0)) / 20
    table[UNKNOWN] = 0
    for word, number in vocabulary.numbers.items():
        if word in vectors:
            table[number] = torch.from_numpy(vectors[word])
    return table
