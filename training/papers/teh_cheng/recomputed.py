"""Table 3 and Figure 2, worked out again from the paper's own inputs."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from training.evaluation.tables import Table
from training.papers.study import Study
from training.papers.teh_cheng import published
from training.papers.teh_cheng.equations import HEADINGS, Probabilities, share

# Twice the last printed digit: any less may be rounding.
_MISPRINT = 0.0002


def table_3(study: Study) -> None:
    rows, figures, misprints = [], [], []
    for (country, words), percentages in published.TABLE_3.items():
        printed = [value / 100 for value in percentages]
        # The paper gives no prob(f) for a single category, but equation 3.1 does.
        f = published.PROB_F if words == "All" else printed[1] / printed[0]
        found = Probabilities.derive(printed[0], f, published.PROB_H)
        cells = found.cells()
        for column, (ours, theirs) in enumerate(zip(found.columns, printed, strict=True)):
            if ours is not None and abs(ours - theirs) > _MISPRINT:
                misprints.append(
                    f"Table 3 prints {share(theirs)} for {HEADINGS[column]} under {country}, "
                    f"{words.lower()}. Its own inputs give {share(ours)}."
                )
            if cells[column] != share(theirs):
                cells[column] += f" (printed {share(theirs)})"
        rows.append([country, words, share(f), *cells])
        figures.append({"country": country, "words": words, "found": found, "printed": printed})
    misprints.append(
        f"Section 3.4 quotes Australia's prob(h and f) as {published.QUOTED_AUSTRALIA}%. "
        f"It is {rows[0][4]}."
    )
    study.figures |= {"table_3": figures, "misprints": misprints}
    title = "Table 3, from the paper's inputs: as printed unless marked"
    study.show(Table(title, ["Country", "Words", "prob(f)", *HEADINGS], rows))
    for misprint in misprints:
        study.note(f"Misprint: {misprint}")


def figure_2(study: Study) -> None:
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    found, missed = figure.subplots(1, 2, sharex=True)
    curves = {}
    for h_given_f in published.FIGURE_2:
        # Beyond this, the profane texts alone would hold more hate than there is.
        shares = np.linspace(0, published.PROB_H / h_given_f, 41).tolist()
        points = [Probabilities.derive(h_given_f, f, published.PROB_H) for f in shares]
        found.plot(shares, [point.h_and_f for point in points], label=f"{h_given_f:.1%}")
        missed.plot(shares, [point.h_given_not_f for point in points])
        curves[h_given_f] = points
    found.set(title="Hate that the screen finds", ylabel="prob(h and f)")
    missed.set(title="Hate among the texts that it passes", ylabel="prob(h|not f)")
    for axes in (found, missed):
        axes.set(xlabel="prob(f)", xlim=(0, 1), ylim=(0, published.PROB_H * 1.05))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    found.legend(title="prob(h|f)", loc="lower right")
    figure.suptitle(f"Teh and Cheng's Figure 2, with prob(h) = {published.PROB_H:.0%}")
    figure.savefig(study.plot_path("figure-2"), dpi=110)
    study.figures["figure_2"] = curves
