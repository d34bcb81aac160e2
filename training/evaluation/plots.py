"""Calibration and precision-recall plots. Needs matplotlib."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.metrics import precision_recall_curve

from classifier.verdict import Route
from training.corpora import SOURCES
from training.evaluation.judged import Judged
from training.evaluation.targets import Results
from training.fit import LIVE_TRAFFIC

_BINS = [0.02, 0.1, 0.25, 0.5, 0.75, 0.9]


def draw_plots(results: Results, folder: Path) -> list[Path]:
    paths = []
    for name, draw in (("calibration", _calibration), ("precision-recall", _precision_recall)):
        paths.append(folder / f"{name}.png")
        draw(results).savefig(paths[-1], dpi=110)
    return paths


def _calibration(results: Results) -> Figure:
    sets = {name: results[name] for name in LIVE_TRAFFIC if name in results}
    traffic = Judged.together(sets.values())
    sizes = [len(judged.pairs) for judged in sets.values()]
    shares = np.repeat(np.divide([LIVE_TRAFFIC[name] for name in sets], sizes), sizes)
    routes = np.array([verdict.route for _, verdict in traffic.pairs])
    scores, truth = traffic.scores, traffic.truth
    bins = np.digitize(scores, _BINS)

    figure = Figure(figsize=(5.5, 4.5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="grey")
    for route in Route:
        cells = [
            (routes == route) & (bins == number) for number in np.unique(bins[routes == route])
        ]
        said, found = (
            [np.average(values[cell], weights=shares[cell]) for cell in cells]
            for values in (scores, truth)
        )
        axes.plot(said, found, "o-", label=route.value)
    axes.set(
        title="Test sets, weighted as live traffic", xlabel="Hate score", ylabel="Share hateful"
    )
    axes.legend()
    return figure


def _precision_recall(results: Results) -> Figure:
    figure = Figure(figsize=(5.5, 4.5), layout="constrained")
    axes = figure.subplots()
    for name in ("hatecheck", "dynahate", "davidson"):
        judged = results[name]
        precision, recall, _ = precision_recall_curve(judged.truth, judged.scores)
        (line,) = axes.plot(recall, precision, label=SOURCES[name].title)
        flagged_precision = judged.truth[judged.reached()].mean()
        axes.plot(judged.hateful.share(), flagged_precision, "o", color=line.get_color())
    axes.set(title="Dots mark the review threshold", xlabel="Recall", ylabel="Precision")
    axes.set_ylim(0, 1.02)
    axes.legend()
    return figure
