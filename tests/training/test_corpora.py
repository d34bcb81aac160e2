import hashlib

import pytest

from bot.errors import UserError
from classifier.normalise import normalise
from training.corpora import SOURCES, Corpora, Source
from training.corpora.download import MIRROR_VARIABLE, fetch
from training.corpora.readers import unmask

CONTENT = b"text,label\nhello,0\n"
SOURCE = Source("Toy", "", "", "", True, "a/b", {"toy.csv": hashlib.sha256(CONTENT).hexdigest()})


@pytest.fixture
def mirrored(tmp_path, monkeypatch):
    monkeypatch.setenv(MIRROR_VARIABLE, str(tmp_path / "my mirror"))
    file = tmp_path / "my mirror/a/b/toy.csv"
    file.parent.mkdir(parents=True)
    file.write_bytes(CONTENT)
    return file


def test_a_file_is_fetched_once(mirrored, tmp_path):
    assert fetch(SOURCE, "toy.csv", tmp_path / "cache") == CONTENT
    mirrored.unlink()
    assert fetch(SOURCE, "toy.csv", tmp_path / "cache") == CONTENT


def test_a_damaged_copy_in_the_cache_is_replaced(mirrored, tmp_path):
    fetch(SOURCE, "toy.csv", tmp_path / "cache")
    (cached,) = (tmp_path / "cache").iterdir()
    cached.write_bytes(CONTENT[:5])
    assert fetch(SOURCE, "toy.csv", tmp_path / "cache") == CONTENT == cached.read_bytes()


def test_other_bytes_than_the_pinned_ones_are_refused(mirrored, tmp_path):
    mirrored.write_bytes(b"something else")
    with pytest.raises(UserError, match="SHA-256"):
        fetch(SOURCE, "toy.csv", tmp_path / "cache")
    assert not (tmp_path / "cache").exists()


def test_a_failed_download_names_the_file_and_the_fix(mirrored, tmp_path):
    mirrored.unlink()
    with pytest.raises(UserError, match=rf"toy\.csv.*{MIRROR_VARIABLE}"):
        fetch(SOURCE, "toy.csv", tmp_path / "cache")


@pytest.mark.parametrize(
    "masked",
    [
        "!!! RT @someone: fish &amp; chips http://t.co/x",
        "[NAME] fish & chips [URL]",
        "@user [USER] fish & chips URL",
        "u/someone fish & chips http",
    ],
)
def test_masks_leave_no_more_trace_than_real_mentions_and_links(masked):
    assert normalise(unmask(masked)).text == normalise("<@12> fish & chips https://a.org").text


def test_the_test_sets_have_their_published_sizes(corpus_mirror, tmp_path):
    corpora = Corpora(tmp_path)
    sizes = {"hatecheck": 3728, "davidson": 4957, "tweeteval_offensive": 860, "conda": 8973}
    assert {name: len(corpora.rows(name, "test")) for name in sizes} == sizes
    for name, source in SOURCES.items():
        assert source.trains or not corpora.rows(name, "train") + corpora.rows(name, "dev")
