"""The gate: a candidate must gain on examples that it has not seen, and do no harm.

Harm is measured from the shipped model, never from the incumbent, so that drift cannot add up.
"""

from collections.abc import Callable, Sequence
from math import ceil, isqrt, sqrt
from typing import NamedTuple

import numpy as np

from bot.models import Check, Report
from classifier.verdict import Action
from training.evaluation.judged import Judged

GAIN = "Held-out examples right"
_LEAST_GAIN = 2
# On the regression set: the most that each share may rise, or fall.
_FALSE_ALARMS = {Action.REVIEW: 0.01, Action.WARN: 0.005, Action.DELETE: 0.003}
_RECALL = {Action.REVIEW: 0.02, Action.DELETE: 0.05}
_SCORE_RISE = 1.25
# Scores are rounded, so the smallest would give wild ratios.
_SCORE_FLOOR = 0.001
_REACHED = {Action.REVIEW: "flagged", Action.WARN: "warned or deleted", Action.DELETE: "deleted"}


class Trial(NamedTuple):
    """The same rows, as each model serves them."""

    shipped: Judged
    incumbent: Judged
    candidate: Judged

    def hateful(self) -> "Trial":
        return Trial(*(judged.hateful for judged in self))

    def harmless(self) -> "Trial":
        return Trial(*(judged.harmless for judged in self))

    def check(self, name: str, count: Callable[[Judged], int], rule: str, passed: bool) -> Check:
        shipped, incumbent, candidate = (f"{count(j):,} of {len(j.pairs):,}" for j in self)
        return Check(
            name=name,
            shipped=shipped,
            incumbent=incumbent,
            candidate=candidate,
            rule=rule,
            passed=passed,
        )


def held_out_checks(trial: Trial) -> list[Check]:
    before, after = (j.reached() == j.truth for j in (trial.incumbent, trial.candidate))
    # One standard error of a sign test: less may well be luck.
    needed = max(_LEAST_GAIN, ceil(sqrt((before != after).sum())))
    gain = trial.check(
        GAIN,
        lambda judged: int((judged.reached() == judged.truth).sum()),
        f"at least {before.sum() + needed:,}",
        bool(after.sum() - before.sum() >= needed),
    )
    harmless = trial.harmless()
    # These are often picked for being hard, so a few may go wrong: 10 of 100, or 30 of 900.
    most = _reaching(harmless.incumbent, Action.WARN) + isqrt(len(harmless.candidate.pairs))
    return [gain, _at_most("Held-out harmless", harmless, Action.WARN, most)]


def regression_checks(trial: Trial) -> list[Check]:
    harmless, hateful = trial.harmless(), trial.hateful()
    checks = []
    for action, tolerance in _FALSE_ALARMS.items():
        most = _reaching(harmless.shipped, action) + _rows(harmless, tolerance)
        checks.append(_at_most("Regression harmless", harmless, action, most))
    for action, tolerance in _RECALL.items():
        least = _reaching(hateful.shipped, action) - _rows(hateful, tolerance)
        checks.append(_at_least("Regression hate", hateful, action, least))
    return checks


def drift_check(base: Judged, candidate: Judged) -> Check:
    """Everyday false alarms are too rare for a few hundred rows to show. Rising scores are not."""
    before, after = (judged.harmless.scores + _SCORE_FLOOR for judged in (base, candidate))
    rise = float(np.quantile(after / before, 0.95))
    name = "Rise in harmless scores, 95th percentile"
    return _lone(name, f"x{rise:.2f}", f"at most x{_SCORE_RISE}", rise <= _SCORE_RISE)


def labels_check(flipped: bool) -> Check:
    return _lone("Labels look flipped", "yes" if flipped else "no", "no", not flipped)


def report(checks: Sequence[Check]) -> Report:
    failed = [check for check in checks if not check.passed]
    gain = next(check for check in checks if check.name == GAIN)
    score = f"gets {gain.candidate} held-out examples right, and the incumbent {gain.incumbent}"
    if not failed:
        summary = f"Promoted: it {score}."
    elif failed == [gain]:
        summary = f"Refused, for no clear gain: it {score}."
    else:
        faults = "; ".join(f"{c.name.lower()}: {c.candidate}" for c in failed if c is not gain)
        summary = f"Refused ({faults}). Check that label 1 means hate, and the labels are right."
    return Report(summary=summary, checks=list(checks))


def did_harm(report: Report) -> bool:
    return any(not check.passed for check in report.checks if check.name != GAIN)


def _reaching(judged: Judged, action: Action) -> int:
    return int(judged.reached(action).sum())


def _rows(trial: Trial, share: float) -> int:
    return int(share * len(trial.candidate.pairs))


def _at_most(rows: str, trial: Trial, action: Action, most: int) -> Check:
    passed = _reaching(trial.candidate, action) <= most
    name = f"{rows} {_REACHED[action]}"
    return trial.check(name, lambda j: _reaching(j, action), f"at most {most:,}", passed)


def _at_least(rows: str, trial: Trial, action: Action, least: int) -> Check:
    passed = _reaching(trial.candidate, action) >= least
    name = f"{rows} {_REACHED[action]}"
    return trial.check(name, lambda j: _reaching(j, action), f"at least {least:,}", passed)


def _lone(name: str, value: str, rule: str, passed: bool) -> Check:
    return Check(name=name, shipped="-", incumbent="-", candidate=value, rule=rule, passed=passed)
