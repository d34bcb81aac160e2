"""From a model's scores to its figures. Thresholds are chosen on dev rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn import metrics

from training.evaluation.tables import Table
from training.papers.tasks import Task

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
RESAMPLES = 1000


class Scores(NamedTuple):
    """Higher is likelier."""

    dev: Floats
    test: Floats
    # The model's own answers on the test rows, with no threshold chosen for it.
    answers: Flags


class Triple(NamedTuple):
    precision: float
    recall: float
    f1: float

    def __str__(self) -> str:
        return "/".join(f"{value:.2f}" for value in self)


@dataclass(frozen=True)
class Tuned:
    """At the threshold that gives the best F1 on dev."""

    threshold: float
    dev_f1: float
    test: Triple
    # The 95% interval of the test F1, from resampling the rows.
    interval: tuple[float, float]

    def __str__(self) -> str:
        return f"{self.test.f1:.2f} ({self.interval[0]:.2f}-{self.interval[1]:.2f})"


@dataclass(frozen=True)
class Result:
    model: str
    # Of the model's own answers: for the positive class, and weighted by the size of each class.
    positive: Triple
    weighted: Triple
    accuracy: float
    average_precision: float
    tuned: Tuned
    # For hate, on the rows that hold one of Teh and Cheng's keywords, if the task has others too.
    screened: Tuned | None
    published: Triple | None


def measure(model: str, task: Task, scores: Scores, published: Triple | None = None) -> Result:
    dev, test = task.truth(task.dev), task.truth(task.test)
    in_dev, in_test = (np.array([p.screened for p in part]) for part in (task.dev, task.test))
    screened = None
    if task.label == "hate" and not in_test.all() and dev[in_dev].any() and test[in_test].any():
        screened = tune(dev[in_dev], scores.dev[in_dev], test[in_test], scores.test[in_test])
    return Result(
        model,
        triple(test, scores.answers),
        triple(test, scores.answers, "weighted"),
        float((test == scores.answers).mean()),
        float(metrics.average_precision_score(test, scores.test)),
        tune(dev, scores.dev, test, scores.test),
        screened,
        published,
    )


def baselines(task: Task) -> list[Result]:
    """What answering without reading scores."""
    dev, test = np.zeros(len(task.dev)), np.ones(len(task.test))
    always = measure("Always yes", task, Scores(dev, test, test > 0))
    never = measure("Always no", task, Scores(dev, -test, test < 0))
    return [replace(never, tuned=replace(never.tuned, dev_f1=0.0), screened=None), always]


def triple(truth: Flags, answers: Flags, average: str = "binary") -> Triple:
    found = metrics.precision_recall_fscore_support(
        truth, answers, average=average, zero_division=0
    )
    return Triple(*map(float, found[:3]))


def tune(dev_truth: Flags, dev: Floats, test_truth: Flags, test: Floats) -> Tuned:
    precision, recall, cuts = metrics.precision_recall_curve(dev_truth, dev)
    f1 = (2 * precision * recall / np.maximum(precision + recall, 1e-12))[:-1]
    best = int(f1.argmax())
    # Halfway down to the next dev score, since a small dev set leaves wide gaps.
    threshold = float(cuts[max(best - 1, 0)] + cuts[best]) / 2
    answers = test >= threshold
    low, high = np.quantile(resampled_f1(test_truth, answers[None]), [0.025, 0.975])
    return Tuned(threshold, float(f1[best]), triple(test_truth, answers), (low, high))


def resampled_f1(truth: Flags, answers: Flags) -> Floats:
    """[resample, model] from answers of [model, row]. All models meet the same resamples."""
    # Rows that are alike in truth and answers are drawn as one count.
    kinds, counts = np.unique(np.vstack([truth, answers]), axis=1, return_counts=True)
    draws = np.random.default_rng(0).multinomial(len(truth), counts / len(truth), RESAMPLES)
    true, said = kinds[0].astype(float), kinds[1:].T.astype(float)
    f1: Floats = 2 * (draws * true) @ said / np.maximum(draws @ (said + true[:, None]), 1)
    return f1


def results_table(title: str, task: Task, results: list[Result], published: str) -> Table:
    """`published` heads the column of the paper's figures. Empty columns are left out."""
    rows: list[Mapping[str, object]] = [
        {
            "Model": result.model,
            f"{task.label.capitalize()} P/R/F1": result.positive,
            "Weighted P/R/F1": result.weighted,
            published: result.published,
            "Tuned F1 (95%)": result.tuned,
            "On screened rows": result.screened,
        }
        for result in results
    ]
    header = [heading for heading in rows[0] if any(row[heading] for row in rows)]
    size = task.sizes()["test"]
    title = f"{title} ({size['rows']:,} test rows, {size[task.label]:,} with {task.label})"
    return Table(title, header, [[str(row[heading] or "") for heading in header] for row in rows])
