"""Section 4: LSTM, BLSTM and BERT on the screened texts."""

from dataclasses import replace
from functools import partial
from random import Random

from training.papers.data import Post
from training.papers.neural import epochs
from training.papers.neural.fitting import Plan, fit
from training.papers.neural.recurrent import Lstm, Vocabulary, words
from training.papers.neural.transformer import BERT, Pretrained
from training.papers.scoring import Result, Scores, measure
from training.papers.study import Study
from training.papers.tasks import Task
from training.papers.teh_cheng import published

VOCABULARY = 50_000
LSTM_PLAN = Plan(epochs=10, rate=1e-3)
BERT_PLAN = Plan(epochs=4, rate=3e-5, decays=True)
_OVERSAMPLING = {1: "", 2: ", hate twice", 3: ", hate three times"}


def run(study: Study) -> None:
    task = Task.of(study.data).where(lambda post: post.screened)
    task.checked(f"{study.data.name} that hold one of Teh and Cheng's keywords")
    pretrained = Pretrained(study.encoder or BERT)
    study.figures["encoder"] = pretrained.name

    def results(task: Task, oversampling: dict[int, str], paper: published.Models) -> list[Result]:
        scores = {"BERT": _bert(study, task, pretrained)}
        for kind in ("LSTM", "BLSTM"):
            for times, suffix in oversampling.items():
                scores[kind + suffix] = _lstm(study, kind + suffix, task, kind == "BLSTM", times)
        return [measure(name, task, scores[name], paper.get(name)) for name in scores]

    balanced = resample(task, published.AUSTRALIA_HATE)
    as_they_are = results(task, _OVERSAMPLING, published.DAVIDSON)
    resampled = results(balanced, {1: ""}, published.AUSTRALIA)

    study.compare("screened", "Screened texts", task, as_they_are, "Published, Davidson")
    for country, scores in published.OVERSAMPLED.items():
        study.note(
            f"On other data ({country}), their LSTM's F1 with hate once, twice and three times "
            f"was {', '.join(f'{f1:.2f}' for f1 in scores)}."
        )
    title = f"Our experiment: resampled to prob(h|f) = {published.AUSTRALIA_HATE:.0%}"
    study.compare("resampled", title, balanced, resampled, "Australia: different data")
    study.note("The test rows are resampled too, which raises any model's F1: see Always yes.")


def resample(task: Task, hate_share: float) -> Task:
    """Drop rows of the class that there is too much of, from each part."""

    def part(posts: list[Post]) -> list[Post]:
        hate, others = ([post for post in posts if post.hate is wanted] for wanted in (True, False))
        size = min(len(hate) / hate_share, len(others) / (1 - hate_share))
        random = Random(0)
        kept = random.sample(hate, round(size * hate_share))
        return kept + random.sample(others, round(size * (1 - hate_share)))

    return replace(task, train=part(task.train), dev=part(task.dev), test=part(task.test))


def _lstm(study: Study, name: str, task: Task, both_ways: bool, times: int) -> Scores:
    vocabulary = Vocabulary.commonest(task.train, words, VOCABULARY)
    build = partial(Lstm, len(vocabulary), both_ways)
    rows = epochs.oversampled(task, LSTM_PLAN.epochs, times)
    return fit(study, name, build, vocabulary.encode, task, rows, LSTM_PLAN)


def _bert(study: Study, task: Task, pretrained: Pretrained) -> Scores:
    rows = epochs.thinned(task, BERT_PLAN.epochs)
    return fit(study, "BERT", pretrained.network, pretrained.encode, task, rows, BERT_PLAN)
