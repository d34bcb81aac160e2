"""Whether verdicts hold under disguise, padding, other languages and batching."""

from dataclasses import replace
from random import Random

import numpy as np

from classifier import Classifier
from classifier.encoder import NEVER_EXIT
from classifier.verdict import Action
from training.corpora import Row
from training.disguises import DISGUISES
from training.evaluation.judged import Judged, sample
from training.evaluation.tables import Figure, Table, figure_table
from training.evaluation.targets import Results
from training.mixture import written

_DISGUISED_PER_SET = 300
_LONG_TEXTS, _PARTS = 200, 12


def disguises(classifier: Classifier, results: Results) -> Table:
    sets = (results[name].hateful.pairs for name in ("hatecheck", "dynahate"))
    plain = Judged([pair for pairs in sets for pair in sample(pairs, _DISGUISED_PER_SET)])
    rng = Random(0)
    hidden = [
        replace(row, text=disguise(row.text, rng), kind=name)
        for name, disguise in DISGUISES.items()
        for row in plain.rows
    ]
    # In one batch, so that texts which normalise alike are encoded once.
    recalls = Judged.by(classifier, hidden).reached().reshape(len(DISGUISES), -1).mean(axis=1)
    figures = [Figure("Recall with no disguise", plain.share())]
    figures += [
        Figure(f"Fall under {name}", plain.share() - recall, at_most=0.03)
        for name, recall in zip(DISGUISES, recalls, strict=True)
    ]
    title = f"Disguises, on {len(plain.pairs)} hateful texts of HateCheck and Dynahate test"
    return figure_table(title, figures)


def steadiness(classifier: Classifier, results: Results) -> Table:
    everything = Judged.together(results.values())
    drift = max(
        max(abs(alone.hate - batched.hate), abs(alone.offensive - batched.offensive))
        for row, batched in sample(everything.pairs, 500)
        for alone in [classifier.classify(row.text)]
    )

    comments = sample(results["goemotions"].pairs, _LONG_TEXTS * _PARTS)
    parts = [Judged(comments[start : start + _PARTS]) for start in range(0, len(comments), _PARTS)]
    joined = {
        how: Judged.by(classifier, [Row(gap.join(row.text for row in p.rows)) for p in parts])
        for how, gap in (("lines", "\n"), ("one paragraph", " "))
    }
    any_part = float(np.mean([part.reached().any() for part in parts]))

    foreign = Judged.by(classifier, written.language_rows())
    languages = f"Harmless text in {len({row.kind for row in foreign.rows})} other languages"
    kept, cleared = _first_stage(classifier, results)
    figures = [
        Figure("Largest change in a score, alone against batched", drift, None, 0.001, ".4f"),
        Figure(f"{_PARTS} everyday comments, any flagged alone", any_part),
        *(
            Figure(f"The same joined as {how}, flagged", judged.share(), at_most=any_part)
            for how, judged in joined.items()
        ),
        Figure(f"{languages}, flagged", foreign.share()),
        Figure(f"{languages}, warned or deleted", foreign.share(Action.WARN), at_most=0),
        Figure("True flags that the first stage and the early exit keep", kept, at_least=0.99),
        Figure("Everyday text that the first stage clears", cleared),
    ]
    return figure_table("Steadiness", figures)


def _first_stage(classifier: Classifier, results: Results) -> tuple[float, float]:
    bundle = classifier.bundle
    shut = replace(bundle.first_stage, limits=np.full(2, -np.inf, np.float32))
    hateful = Judged.together(results.values()).hateful
    missed = [row for row, verdict in hateful.pairs if verdict.action is Action.NONE]
    thorough = Classifier(replace(bundle, first_stage=shut, exit_below=NEVER_EXIT))
    lost = Judged.by(thorough, missed).reached().sum()
    flags = hateful.reached().sum()

    everyday = Judged.together(results[name] for name in ("goemotions", "ubuntu_irc", "conda"))
    readings = (classifier.read(row.text) for row in everyday.rows)
    cleared = [all(classifier.cleared(r, window) for window in r.windows) for r in readings]
    return float(flags / (flags + lost)), float(np.mean(cleared))
