"""The classical, attention and explore topics."""

import gzip
from random import Random

import numpy as np
import pytest

for module in ("torch", "gensim", "vaderSentiment", "wordcloud"):
    pytest.importorskip(module)

from gensim.models import KeyedVectors  # noqa: E402

from bot.errors import UserError  # noqa: E402
from tests.training.papers import made_up  # noqa: E402
from training.papers.data import Post  # noqa: E402
from training.papers.neural.fitting import Plan  # noqa: E402
from training.papers.tasks import Task  # noqa: E402
from training.papers.thesis import attention, classical, embeddings, features  # noqa: E402
from training.papers.thesis.cleaning import reason_to_drop, stems  # noqa: E402
from training.papers.thesis.vector_files import read_vectors  # noqa: E402


def f1s(report, label):
    return {r["model"]: r["tuned"]["test"]["f1"] for r in report["figures"][label]["results"]}


def test_cleaning():
    text = "@sam Just posted 2 photos of the lovely #Phoenix!! 😂 https://t.co/9x"
    assert stems(text) == ["post", "photo", "love", "phoenix"]
    seen = set()
    texts = ["good day", "Good day!", "RT @sam: hi", "@sam 12 😂", "saya tidak suka cuaca hari ini"]
    reasons = [reason_to_drop(Post(text, False), seen) for text in texts]
    assert reasons == [None, "repeats", "retweets", "without words", "not English"]


def test_sentiment_sums_signs():
    assert features.sentiment("I didn’t study and got poor marks") == (-2, 0, 2)
    assert features.sentiment("A bright day and a great walk, then a bad meal") == (1, 2, 1)


def test_no_feature_learns_from_the_held_out_rows():
    train = [Post(text, False) for text in ("good cats", "bad cats", "good dogs")]
    one, other = (
        features.extract(Task("hate", train, [Post(text, False)], [Post(text, False)]))
        for text in ("cats", "awful horrible zebras")
    )
    assert np.array_equal(one["Combined"].train.toarray(), other["Combined"].train.toarray())
    assert other["Bag of words"].test.nnz == 0


def test_classical_learns(run, posts_file, monkeypatch):
    monkeypatch.setattr(classical, "TREES", 10)
    report = run("classical", "--data", posts_file)
    for label in ("hate", "profanity"):
        found = f1s(report, label)
        assert len(found) == 20 + 3
        worded = [name for name in found if name.startswith(("Bag", "TF-IDF", "Combined"))]
        assert all(found[name] > 0.9 for name in worded), found
        assert max(found[name] for name in found if "Doc2Vec" in name) > found["Always yes"] + 0.2
        assert found["Sentiment, Random forest"] > found["Always yes"]
    assert "0.96/0.96/0.95" in report["printed"]


def test_attention_learns_on_vectors_that_it_fits(run, posts_file, monkeypatch):
    monkeypatch.setattr(attention, "PLAN", Plan(1, 1e-2))
    monkeypatch.setattr(embeddings, "GLOVE_STEPS", 20)
    report = run("attention", "--data", posts_file)
    assert "Word2Vec and GloVe are fitted here" in report["printed"]
    for label in ("hate", "profanity"):
        assert min(f1s(report, label)[name] for name in ("Word2Vec", "GloVe")) > 0.9


def test_attention_on_a_file_of_vectors_and_without_profanity(run, tmp_path, monkeypatch):
    monkeypatch.setattr(attention, "PLAN", Plan(1, 1e-2))
    vectors = tmp_path / "glove.txt"
    vectors.write_text("vermin 1 0\nlovely 0 1\n")
    data = made_up.write(tmp_path / "a.csv", columns=["text", "label"])
    report = run("attention", "--data", data, "--vectors", vectors)
    assert f1s(report, "hate")[str(vectors)] > 0.9
    assert report["figures"]["hate"]["results"][0]["published"]["f1"] == 0.55
    assert "profanity" not in report["figures"] and "only hate is learnt" in report["printed"]


@pytest.mark.parametrize("fit", [embeddings.word2vec, embeddings.glove])
def test_words_that_keep_company_get_near_vectors(fit, monkeypatch):
    monkeypatch.setattr(embeddings, "GLOVE_STEPS", 60)
    random, topics = Random(0), [[f"{topic}{n}" for n in range(30)] for topic in "ab"]
    vectors = fit([random.sample(topics[n % 2], 8) for n in range(2000)])
    a, b = (np.array([vectors[word] for word in topic]) for topic in topics)
    assert (a[:15] @ a[15:].T).min() > (a @ b.T).max()


def test_cooccurrence_fades_with_distance_and_stops_at_the_end_of_a_text():
    found = embeddings.cooccurrences([["a", "rare", "b"], ["c", "a"]], ["a", "b", "c"])
    assert found.toarray().tolist() == [[0, 0.5, 1], [0.5, 0, 0], [1, 0, 0]]


@pytest.mark.parametrize("name", ["a.txt", "a.vec", "a.bin", "a.bin.gz", "glove.txt", "b.txt.gz"])
def test_each_format_of_vectors(name, tmp_path):
    path = tmp_path / name
    headless = "\ufeffCat 1 2\r\n. . . 5 6\r\ncat 7 8\r\n\r\nowl 3 4 \r\n".encode()
    if name.startswith("a"):
        vectors = KeyedVectors(2)
        vectors.add_vectors(["Cat", "dog", "owl"], np.array([[1, 2], [5, 6], [3, 4]]))
        vectors.save_word2vec_format(str(path), binary=".bin" in name)
    else:
        path.write_bytes(gzip.compress(headless) if name.endswith("gz") else headless)
    found = read_vectors(path, {"cat", "owl", "fox"})
    assert {word: list(vector) for word, vector in found.items()} == {"cat": [1, 2], "owl": [3, 4]}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "owl 1 2\ncat 1\n", "line 2 is not a word and 2 numbers"),
        ("a.txt", "cat sat here\n", "line 1 is not a word and 2 numbers"),
        ("a.txt", "owl 1 2\ncat 1 2 3\n", "line 2 is not a word and 2 numbers"),
        ("a.txt", "3 2\ncat 1 2\n", "cut short"),
        ("a.txt", "cat nan 1\n", "not finite"),
        ("a.txt", "owl 1 2\n", "no word of the texts"),
        ("a.bin", "2 300\ncat 1", "cut short"),
        ("a.gz", "cat 1 2", "cut short"),
        ("a.zip", "", "unpack it"),
        ("a.txt", None, "Cannot read"),
    ],
)
def test_a_bad_file_of_vectors(name, content, cause, tmp_path):
    if content is not None:
        (tmp_path / name).write_text(content)
    with pytest.raises(UserError, match=cause):
        read_vectors(tmp_path / name, {"cat"})


def test_explore(run, posts_file):
    report = run("explore", "--data", posts_file)
    figures = report["figures"]
    shares = {"Hate only": 3 / 12, "Profanity only": 2 / 12, "Both": 1 / 12, "Neither": 6 / 12}
    assert figures["shares"] == pytest.approx(shares)
    assert figures["categories"]["elves"] == pytest.approx({"rows": 72, **shares})
    assert figures["hashtags"] == {"#town": 90}
    assert next(iter(figures["hateful_words"].items())) == ("vermin", 120)
    assert {"explore-cloud-hate.png", "explore-categories.png"} < set(report["plots"])


def test_explore_falls_back_on_the_lexicon(run, tmp_path):
    (tmp_path / "a.csv").write_text("text,label\nd4mn it #1,0\nthe,1\n")
    figures = run("explore", "--data", tmp_path / "a.csv")["figures"]
    assert figures["shares"] == {"Hate only": 0.5, "Profanity only": 0.5, "Both": 0, "Neither": 0}
    assert figures["hashtags"] == figures["hateful_words"] == {}
