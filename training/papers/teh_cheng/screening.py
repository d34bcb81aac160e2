"""Section 3: how much hate a list of profane words finds, and how much it misses."""

from random import Random

from training.evaluation.tables import Table
from training.papers.study import Study
from training.papers.teh_cheng import published, recomputed
from training.papers.teh_cheng.equations import HEADINGS, Probabilities, share
from training.papers.teh_cheng.groups import compare_groups


def run(study: Study) -> None:
    _table_6(study, _screens(study))
    compare_groups(study)
    recomputed.table_3(study)
    recomputed.figure_2(study)


def _screens(study: Study) -> Probabilities:
    """Show both screens, and return the figures of the paper's."""
    posts = study.data.posts
    hate = [post.hate for post in posts]
    paper = [f"{value:.2f}%" for value in published.TABLE_6_ORIGINAL]
    rows = [["Published, on Davidson", f"{published.DAVIDSON_SCREENED:,}", "", *paper]]
    rates = {}
    for key, name, profane in (
        ("keywords", "Their keywords", [post.screened for post in posts]),
        ("lexicon", "hatescreen's lexicon", [post.in_lexicon for post in posts]),
    ):
        rates[key] = Probabilities.count(hate, profane)
        study.figures[key] = {"screened": sum(profane), "rates": rates[key]}
        rows.append([name, f"{sum(profane):,}", share(rates[key].f), *rates[key].cells()])
    title = f"{study.data.name}: {len(posts):,} texts, {sum(hate):,} of them hate"
    study.show(Table(title, ["Screen", "Screened", "prob(f)", *HEADINGS], rows))
    return rates["keywords"]


def _table_6(study: Study, whole: Probabilities) -> None:
    f, h = published.DAVIDSON_PROB_F, published.PROB_H
    if study.data.is_own:
        f, h = whole.f, whole.h
    screened = [post.hate for post in study.data.posts if post.screened]
    random = Random(0)
    rows, samples = [], []
    for size, their_counts in published.TABLE_6.items():
        for theirs in their_counts if size <= len(screened) else ():
            hateful = sum(random.sample(screened, size))
            ours = Probabilities.derive(hateful / size, f, h)
            paper = Probabilities.derive(theirs / size, published.DAVIDSON_PROB_F, published.PROB_H)
            samples.append({"size": size, "hate": hateful, "rates": ours, "published": paper})
            printed = f"{theirs}, {share(paper.h_given_not_f)}"
            rows.append([str(size), str(hateful), *ours.cells(), printed])
    study.figures["table_6"] = samples
    if not rows:
        study.note(f"No Table 6: its smallest sample is {min(published.TABLE_6)} screened texts.")
        return
    title = f"Table 6: samples of the screened texts, given prob(f) {share(f)}, prob(h) {share(h)}"
    study.show(Table(title, ["Sample", "Hate", *HEADINGS, "Published hate, prob(h|not f)"], rows))
    if any(row[4].startswith("-") for row in rows):
        study.note("A negative figure means that the sample holds more hate than prob(h) allows.")
