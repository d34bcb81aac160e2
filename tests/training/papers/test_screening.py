import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.verdict import Category
from tests.training.papers import made_up
from training.corpora import Corpora
from training.papers.data import read_davidson
from training.papers.teh_cheng.equations import Probabilities
from training.papers.teh_cheng.keywords import KEYWORDS, category_of, holds_keyword


def test_the_keywords_give_the_papers_figures_on_davidson(corpus_mirror, tmp_path):
    posts = read_davidson(Corpora(tmp_path)).posts
    hate, screened = [post.hate for post in posts], [post.screened for post in posts]
    assert (len(posts), sum(hate), sum(screened)) == (24_783, 1430, 19_952)
    assert Probabilities.count(hate, screened).cells() == ["5.66%", "4.56%", "1.21%", "6.23%"]


def test_a_keyword_counts_in_any_case_and_inside_a_word():
    assert set(KEYWORDS.values()) == set(Category)
    assert holds_keyword("HELLO") and holds_keyword("first class") and not holds_keyword("hi")
    assert category_of("what the hell") is Category.RELIGION
    assert category_of("go to hell") is Category.OTHER


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1))
def test_equation_3_2_agrees_with_counting(texts):
    found = Probabilities.count(*zip(*texts, strict=True))
    passed = [hate for hate, profane in texts if not profane]
    expected = pytest.approx(sum(passed) / len(passed), abs=1e-9) if passed else None
    assert found.h_given_not_f == expected


def test_screening_a_file(run, tmp_path):
    report = run("screening", "--data", made_up.write(tmp_path / "a.csv", made_up.ROWS * 2))
    figures = report["figures"]
    assert (figures["keywords"]["screened"], figures["lexicon"]["screened"]) == (360, 180)
    assert figures["keywords"]["rates"]["h_given_f"] == pytest.approx(1 / 3)
    assert [sample["size"] for sample in figures["table_6"]] == [250] * 3
    # Each group has a category to itself, so the statistic is the number of texts.
    assert figures["chi_square"]["statistic"] == pytest.approx(360)
    assert figures["groups"]["north"]["categories"] == {"other": 180}
    table, text = figures["misprints"]
    assert all(part in table for part in ("0.40%", "United States", "4.90%"))
    assert "3.84%" in text and "3.48%" in text
    assert "19,952" in report["printed"]


def test_groups_that_swear_alike_do_not_differ(run, posts_file):
    report = run("screening", "--data", posts_file, "--by", "Category")
    assert report["figures"]["chi_square"]["p"] == pytest.approx(1)


def test_no_keywords_and_names_that_look_like_markup(run, tmp_path):
    (tmp_path / "a.csv").write_text("text,label,group\nhi,1,[/bold] $^$\nyo,0,[red]b\n")
    report = run("screening", "--data", tmp_path / "a.csv")
    assert report["figures"]["keywords"]["rates"]["h_given_f"] is None
    assert report["figures"]["chi_square"] is None
    assert "[/bold] $^$" in report["printed"] and "[red]b" in report["printed"]
