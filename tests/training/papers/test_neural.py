"""The deep and pair topics, with a tiny stand-in for the pretrained encoder."""

from collections import Counter
from functools import partial
from itertools import chain
from types import SimpleNamespace

import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("transformers")

from tests.training.papers import made_up  # noqa: E402
from training.papers.data import Post, read_file  # noqa: E402
from training.papers.neural import epochs  # noqa: E402
from training.papers.neural.fitting import Plan, fit  # noqa: E402
from training.papers.neural.recurrent import AttentionBiLstm, Lstm, Vocabulary, words  # noqa: E402
from training.papers.neural.transformer import Pretrained  # noqa: E402
from training.papers.tasks import Task  # noqa: E402
from training.papers.teh_cheng import deep, pair  # noqa: E402


def test_deep_learns(run, posts_file, tiny_bert, monkeypatch):
    monkeypatch.setattr(deep, "LSTM_PLAN", Plan(2, 2e-2))
    monkeypatch.setattr(deep, "BERT_PLAN", Plan(6, 2e-2, decays=True))
    figures = run("deep", "--data", posts_file, "--encoder", tiny_bert)["figures"]
    assert figures["screened"]["sizes"]["test"] == {"rows": 36, "hate": 12}
    assert figures["resampled"]["sizes"]["test"] == {"rows": 27, "hate": 12}
    learnt = figures["screened"]["results"][:7] + figures["resampled"]["results"][:3]
    assert {result["model"] for result in learnt} > {"BERT", "LSTM", "BLSTM, hate three times"}
    assert all(result["tuned"]["test"]["f1"] > 0.8 for result in learnt)
    assert [result["published"]["f1"] for result in learnt[-3:]] == [0.81, 0.84, 0.77]


def test_pair_learns_and_reports_a_tie(run, posts_file, tiny_bert, monkeypatch):
    monkeypatch.setattr(pair, "PLAN", Plan(2, 2e-2))
    figures = run("pair", "--data", posts_file, "--encoder", tiny_bert)["figures"]
    for design in (pair.ONE, pair.HEADS, pair.TWO):
        assert len(figures["designs"][design]["f1"]) == 3
        assert min(figures["designs"][design]["f1"]) > 0.9
    assert figures["against_one_model"][pair.TWO]["verdict"] == "a tie"


def test_a_real_gain_is_no_tie():
    random = np.random.default_rng(0)
    truth = random.random(500) < 0.3
    good, poor = (truth ^ (random.random((3, 500)) < wrong) for wrong in (0.05, 0.25))
    gain, low, high = pair.difference(truth, good, poor)
    assert 0 < low < gain < high


def test_two_heads_can_disagree_about_the_same_words(tiny_bert, tmp_path):
    # The network reads the same token in every text, so only the route can tell them apart.
    posts = [Post(f"{word} {n}", word == "damn") for word in ("damn", "hi") for n in range(20)]
    task, build = Task("hate", posts, posts, posts), partial(Pretrained(str(tiny_bert)).network, 2)
    study = SimpleNamespace(output=tmp_path, figures={})
    scores = fit(study, "", build, lambda post: [5], task, [posts] * 2, Plan(2, 2e-2))
    assert scores.answers.tolist() == [post.hate for post in posts]


def test_too_few_rows_and_a_missing_encoder_are_named(refusal, posts_file, tmp_path):
    plain = [row for row in made_up.ROWS if row["text"].endswith(("town", "friend"))]
    message = refusal("deep", "--data", made_up.write(tmp_path / "plain.csv", plain))
    assert "Too few rows in plain.csv that hold one of" in message
    assert "Cannot load the encoder" in refusal("pair", "--data", posts_file, "--encoder", tmp_path)


def test_epochs_repeat_the_hateful_rows_and_go_through_the_others():
    posts = [Post(str(n), n < 2) for n in range(26)]
    task = Task("hate", posts, [], [])
    for rows in (chain(*epochs.thinned(task, 3)), epochs.oversampled(task, 1, times=3)[0]):
        assert Counter(rows) == {post: 3 if post.hate else 1 for post in posts}


@pytest.mark.parametrize("kind", ["BLSTM", "attention", "BERT"])
def test_padding_leaves_a_score_alone(kind, tiny_bert):
    torch.manual_seed(0)
    network = {
        "BLSTM": lambda: Lstm(9, both_ways=True),
        "attention": lambda: AttentionBiLstm(torch.randn(9, 4)),
        "BERT": lambda: Pretrained(str(tiny_bert)).network(),
    }[kind]().eval()
    tokens = torch.tensor([[4, 5, 8, 8, 8], [4, 5, 6, 7, 8]])
    together = network(tokens, torch.tensor([2, 5]))[0].item()
    alone = network(tokens[:1, :2], torch.tensor([2])).item()
    assert together == pytest.approx(alone, abs=0.01 if kind == "BERT" else 1e-6)


def test_a_stopped_run_resumes_to_the_same_scores_and_a_finished_one_is_kept(posts_file, tmp_path):
    task = Task.of(read_file(posts_file)).where(lambda post: post.screened)
    vocabulary = Vocabulary.commonest(task.train, words)
    steps = []

    def scores(folder, stop_at=None, rate=1e-2):
        def count(network, *_):
            steps.extend([1] * network.training)
            if len(steps) == stop_at:
                raise KeyboardInterrupt

        def build():
            network = Lstm(len(vocabulary), both_ways=False)
            network.register_forward_pre_hook(count)
            return network

        steps.clear()
        study = SimpleNamespace(output=tmp_path / folder, figures={})
        rows = epochs.oversampled(task, 2)
        return fit(study, "", build, vocabulary.encode, task, rows, Plan(2, rate)).test.tolist()

    whole = scores("whole")
    assert len(steps) == 32
    with pytest.raises(KeyboardInterrupt):
        scores("stopped", stop_at=20)
    assert scores("stopped") == whole and len(steps) == 16
    assert scores("stopped") == whole and not steps
    assert scores("stopped", rate=2e-2) != whole
