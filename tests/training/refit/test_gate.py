from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.pair import ngram_buckets
from classifier.verdict import Thresholds
from training.corpora import Row
from training.evaluation.judged import Judged
from training.refit import gate
from training.refit.words import telling_phrases

LIMITS = Thresholds(0.25, 0.5, 0.8)


def judged(hateful=(), harmless=()):
    return Judged(
        [
            (Row("", label), SimpleNamespace(hate=score, action=LIMITS.action_for(score)))
            for label, scores in ((1.0, hateful), (0.0, harmless))
            for score in scores
        ]
    )


def model(*, missed=0, wronged=0, at=0.3):
    return judged([0.1] * missed + [0.9] * (200 - missed), [at] * wronged + [0] * (400 - wronged))


def failures(checks):
    return [check.name for check in checks if not check.passed]


@pytest.mark.parametrize(
    ("candidate", "failed"),
    [
        (model(missed=4, wronged=4), []),
        (model(wronged=5), ["Regression harmless flagged"]),
        (model(wronged=3, at=0.6), ["Regression harmless warned or deleted"]),
        (model(wronged=2, at=0.9), ["Regression harmless deleted"]),
        (model(missed=5), ["Regression hate flagged"]),
    ],
)
def test_harm_is_measured_from_the_shipped_model_so_drift_cannot_add_up(candidate, failed):
    trial = gate.Trial(shipped=model(), incumbent=candidate, candidate=candidate)
    assert failures(gate.regression_checks(trial)) == failed


@pytest.mark.parametrize(
    ("candidate", "failed"),
    [
        (model(missed=98), []),
        (model(missed=99), [gate.GAIN]),
        (model(missed=70, wronged=27), [gate.GAIN]),
        (model(wronged=21, at=0.6), ["Held-out harmless warned or deleted"]),
    ],
)
def test_the_gain_must_be_clear_and_not_bought_with_warnings(candidate, failed):
    checks = gate.held_out_checks(gate.Trial(model(), model(missed=100), candidate))
    assert failures(checks) == failed
    assert gate.report(checks).summary.startswith("Refused" if failed else "Promoted")


def test_rising_scores_fail_before_any_of_them_is_flagged():
    base = judged(harmless=[0.01] * 100)
    assert gate.drift_check(base, judged(harmless=[0.01] * 97 + [0.2] * 3)).passed
    assert not gate.drift_check(base, judged(harmless=[0.01] * 90 + [0.02] * 10)).passed


def test_only_rare_words_with_consistent_errors_get_weights():
    errors = [("they don't like the vorlats", 1)] * 8 + [("a plimb", 1)] * 3
    errors += [("a snerd", 1), ("a snerd", -1)] * 10
    assert [phrase.words for phrase in telling_phrases(errors)] == [("vorlats",)]


@given(st.text("abzq9é _'-.", max_size=20))
def test_every_chosen_phrase_is_one_that_the_heads_can_see(text):
    assert {p.bucket for p in telling_phrases([(text, 1)] * 10)} <= ngram_buckets(text)
