import numpy as np
import pytest
from sklearn.metrics import f1_score

from training.papers.data import Post
from training.papers.scoring import baselines, resampled_f1, tune
from training.papers.tasks import Task


def test_doing_nothing_scores_the_triple_that_recurs_in_the_thesis():
    posts = [Post("", n < 136) for n in range(1000)]
    never, always = baselines(Task("hate", posts, posts, posts))
    assert str(never.weighted) == "0.75/0.86/0.80"
    assert (never.positive.f1, always.positive.recall) == (0, 1)
    assert (never.tuned.test, always.tuned.test) == (never.positive, always.positive)


@pytest.mark.parametrize("seed", range(5))
def test_the_threshold_is_the_best_on_dev_whatever_the_test_rows_say(seed):
    random = np.random.default_rng(seed)
    truth = random.random(60) < 0.3
    scores = (truth + random.normal(size=60)).round(1)
    tuned = tune(truth, scores, ~truth, scores)
    best = max(f1_score(truth, scores >= cut) for cut in set(scores))
    assert f1_score(truth, scores >= tuned.threshold) == pytest.approx(best)
    assert tuned.dev_f1 == pytest.approx(best)
    assert tuned.test.f1 == pytest.approx(f1_score(~truth, scores >= tuned.threshold))


def test_resampling_by_kind_matches_resampling_rows():
    random = np.random.default_rng(0)
    truth = random.random(400) < 0.2
    answers = truth ^ (random.random(400) < 0.15)
    rows = random.integers(400, size=(1000, 400))
    plain = 2 * (truth & answers)[rows].sum(1) / (truth[rows].sum(1) + answers[rows].sum(1))
    found = resampled_f1(truth, answers[None])
    assert (found.mean(), found.std()) == pytest.approx((plain.mean(), plain.std()), abs=0.005)
