"""Makes a candidate, quickly or in full, and puts it before the gate."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bot.models import Report, Run
from bot.models.history import bundle_folder, models_folder, writing_in
from classifier import Classifier
from classifier.bundle import SHIPPED, Bundle
from training.corpora import Row
from training.evaluation.card import write_card
from training.evaluation.judged import Judged
from training.examples import Example, read_examples
from training.refit import gate
from training.refit.bench import Bench
from training.refit.flipped import looks_flipped
from training.refit.gather import Pool
from training.refit.heads import refit

_FOLDS = 5
_ENOUGH_HELD_OUT = 500


class Candidate(NamedTuple):
    # The bundle's id. A refit that fails the gate is never written.
    model: str | None
    base: str
    learnt: frozenset[str]
    report: Report


class _Rivals(NamedTuple):
    shipped: Bench
    # The fully trained bundle that the incumbent is, or was refitted from.
    base: Bench
    incumbent: Bench


def refit_candidate(data_dir: Path, pool: Pool, serving: Run | None) -> Candidate:
    shipped, base, incumbent = _rivals(data_dir, serving)
    learnt = serving.learnt if serving else frozenset()
    new = [key for key in pool if key not in learnt]
    # If examples were only taken away, what is left must still be worth a refit.
    new, rival = (new, incumbent) if new else (list(pool), base)

    # Each fifth of the new examples is judged by a refit that has not seen it. That way the
    # candidate itself can learn from them all.
    folds: list[Judged] = []
    for fold in range(min(_FOLDS, len(new))):
        unseen = new[fold::_FOLDS]
        model = refit(base, _rows(pool[key] for key in sorted(pool.keys() - unseen)))
        folds.append(Judged.by(model, _rows(pool[key] for key in unseen)))
        if sum(len(judged.pairs) for judged in folds) >= _ENOUGH_HELD_OUT:
            break
    held_out = Judged.together(folds)

    candidate = refit(base, _rows(pool.values()))
    regression = _trial(_regression(shipped), shipped, incumbent, candidate)
    checks = [
        gate.labels_check(looks_flipped(shipped, _rows(pool[key] for key in new), learnt)),
        *gate.held_out_checks(
            gate.Trial(Judged.by(shipped, held_out.rows), Judged.by(rival, held_out.rows), held_out)
        ),
        *gate.regression_checks(regression),
        gate.drift_check(Judged.by(base, regression.candidate.rows), regression.candidate),
    ]
    report = gate.report(checks)
    if not report.passed:
        return Candidate(None, base.model, frozenset(pool), report)
    with writing_in(models_folder(data_dir)):
        recipe = base.bundle.recipe | {"base": base.model, "refitted_on": len(pool)}
        folder = replace(candidate.bundle, recipe=recipe).write(models_folder(data_dir))
        write_card(Bundle.read(folder), folder)
    return Candidate(folder.name, base.model, frozenset(pool), report)


def full_candidate(data_dir: Path, pool: Pool, serving: Run | None) -> Candidate:
    """A fifth of the examples is held out, and left for the next refit to learn."""
    from training.recipe import train_full  # Imports torch.

    shipped, base, incumbent = _rivals(data_dir, serving)
    learnt = serving.learnt if serving else frozenset()
    unseen = list(pool)[::_FOLDS]
    taught = sorted(pool.keys() - unseen)
    flipped = looks_flipped(shipped, _rows(pool.values()), learnt)
    candidate = Bench(Bundle.read(train_full(data_dir, [pool[key] for key in taught])))

    # A model cannot be tested on what it has learnt, so a refit without those stands in for it.
    rival = incumbent
    if not learnt.isdisjoint(unseen):
        rival = refit(base, _rows(pool[key] for key in taught if key in learnt))
    held_out = _trial(_rows(pool[key] for key in unseen), shipped, rival, candidate)
    checks = [
        gate.labels_check(flipped),
        *gate.held_out_checks(held_out),
        *gate.regression_checks(_trial(_regression(shipped), shipped, incumbent, candidate)),
    ]
    return Candidate(candidate.model, candidate.model, frozenset(taught), gate.report(checks))


def _rivals(data_dir: Path, serving: Run | None) -> _Rivals:
    shipped = Bench(Bundle.read(SHIPPED))
    if serving is None:
        return _Rivals(shipped, shipped, shipped)
    base = shipped
    if serving.base != shipped.model:
        base = Bench(Bundle.read(bundle_folder(data_dir, serving.base)))
    bundle = Bundle.read(bundle_folder(data_dir, serving.model))
    incumbent = base.with_heads(bundle.heads).with_coded_names(bundle.coded_names)
    return _Rivals(shipped, base, incumbent)


def _trial(rows: Sequence[Row], *models: Classifier) -> gate.Trial:
    return gate.Trial(*(Judged.by(model, rows) for model in models))


def _regression(shipped: Classifier) -> list[Row]:
    return _rows(read_examples(shipped.bundle.regression))


def _rows(examples: Iterable[Example]) -> list[Row]:
    return [Row(example.text, float(example.hate)) for example in examples]
