"""The paper's proposal, which it never tested: a model for each side of the screen."""

from dataclasses import replace
from functools import partial
from statistics import fmean, stdev

import numpy as np

from bot.charts import Bars
from training.evaluation.tables import Table
from training.papers.neural import epochs
from training.papers.neural.fitting import Plan, fit
from training.papers.neural.transformer import MINILM, Pretrained
from training.papers.scoring import (
    Flags,
    Scores,
    baselines,
    measure,
    resampled_f1,
    triple,
)
from training.papers.study import Study
from training.papers.tasks import Task

PLAN = Plan(epochs=2, rate=1e-4, decays=True)
SEEDS = (0, 1, 2)
ONE, HEADS, TWO = "One model", "Two heads", "Two models"


def run(study: Study) -> None:
    task = Task.of(study.data)
    for screened, holds in ((True, "one"), (False, "none")):
        source = f"{study.data.name} that hold {holds} of Teh and Cheng's keywords"
        _side(task, screened).checked(source)
    pretrained = Pretrained(study.encoder or MINILM)
    study.figures |= {"encoder": pretrained.name, "sizes": task.sizes(), "designs": {}}

    by_seed = [_designs(study, task, pretrained, seed) for seed in SEEDS]
    runs = {design: [scores[design] for scores in by_seed] for design in (ONE, HEADS, TWO)}
    answers = _report(study, task, runs | {"hatescreen": [study.served(task)]})

    study.figures["against_one_model"] = {}
    for design in (HEADS, TWO):
        gain, low, high = difference(task.truth(task.test), answers[design], answers[ONE])
        verdict = "better" if low > 0 else "worse" if high < 0 else "a tie"
        found = {"f1": gain, "interval": (low, high), "verdict": verdict}
        study.figures["against_one_model"][design] = found
        study.note(
            f"{design} against one model: F1 {gain:+.3f} (95%: {low:+.3f} to {high:+.3f}), "
            f"{verdict}."
        )
    study.note("The paper proposes two models, and gives no figure for them.")


def difference(truth: Flags, answers: Flags, others: Flags) -> tuple[float, float, float]:
    """The gain in mean F1, and its 95% interval over both rows and seeds. Answers: [seed, row]."""
    ours, theirs = np.hsplit(resampled_f1(truth, np.vstack([answers, others])), 2)
    seeds = np.random.default_rng(0).integers(len(answers), size=ours.shape)
    gains = np.take_along_axis(ours - theirs, seeds, axis=1).mean(axis=1)
    pairs = zip(answers, others, strict=True)
    gain = fmean(triple(truth, one).f1 - triple(truth, other).f1 for one, other in pairs)
    low, high = np.quantile(gains, [0.025, 0.975])
    return gain, float(low), float(high)


def _side(task: Task, screened: bool) -> Task:
    return task.where(lambda post: post.screened is screened)


def _designs(study: Study, task: Task, pretrained: Pretrained, seed: int) -> dict[str, Scores]:
    """Each design meets the same rows in each epoch."""
    plan = replace(PLAN, seed=seed)
    rows = epochs.thinned(task, plan.epochs, seed)

    def fitted(name: str, task: Task, rows: epochs.Epochs, heads: int = 1) -> Scores:
        build = partial(pretrained.network, heads)
        return fit(study, f"{name}, seed {seed}", build, pretrained.encode, task, rows, plan)

    designs = {ONE: fitted(ONE, task, rows), HEADS: fitted(HEADS, task, rows, heads=2)}
    dev, test = np.zeros(len(task.dev)), np.zeros(len(task.test))
    for screened, name in ((True, "Screened model"), (False, "Unscreened model")):
        own = [[post for post in epoch if post.screened is screened] for epoch in rows]
        scores = fitted(name, _side(task, screened), own)
        dev[[post.screened is screened for post in task.dev]] = scores.dev
        test[[post.screened is screened for post in task.test]] = scores.test
    return designs | {TWO: Scores(dev, test, test >= 0)}


def _report(study: Study, task: Task, runs: dict[str, list[Scores]]) -> dict[str, Flags]:
    """Returns each design's answers at its thresholds, as [seed, row]."""
    truth = task.truth(task.test)
    screened = np.array([post.screened for post in task.test])
    rows, bars, answers = [], [], {}
    for design, seeds in runs.items():
        results = [measure(design, task, scores) for scores in seeds]
        answers[design] = said = np.array(
            [s.test >= result.tuned.threshold for s, result in zip(seeds, results, strict=True)]
        )
        columns = {
            "f1": [result.tuned.test.f1 for result in results],
            "screened_f1": [triple(truth[screened], one[screened]).f1 for one in said],
            "unscreened_f1": [triple(truth[~screened], one[~screened]).f1 for one in said],
            "average_precision": [result.average_precision for result in results],
            "weighted_f1": [triple(truth, one, "weighted").f1 for one in said],
        }
        study.figures["designs"][design] = {**columns, "results": results}
        rows.append([design, *map(_spread, columns.values())])
        bars.append((design, fmean(columns["f1"])))
    nothing = baselines(task)[0]
    figures = [0, 0, 0, nothing.average_precision, nothing.weighted.f1]
    rows.append([nothing.model, *(f"{figure:.3f}" for figure in figures)])

    title = f"{len(truth):,} test rows: mean ± standard deviation of {len(SEEDS)} seeds"
    header = ["Design", "Hate F1", "Screened", "Unscreened", "Average precision", "Weighted F1"]
    study.show(Table(title, header, rows))
    study.plot("f1", [Bars("Hate-class F1, mean of the seeds", percent=True, bars=bars)])
    return answers


def _spread(values: list[float]) -> str:
    return f"{fmean(values):.3f}" + (f" ± {stdev(values):.3f}" if len(values) > 1 else "")
