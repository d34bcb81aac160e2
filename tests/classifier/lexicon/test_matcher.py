import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.lexicon import Lexicon, Term
from classifier.normalise import normalise
from classifier.verdict import Category, Severity
from training.disguises import DISGUISES


def found(words, text, allowed=()):
    lexicon = Lexicon([Term(word, Category.OTHER, Severity.MILD) for word in words], allowed)
    return [text[match.start : match.end] for match in lexicon.find(normalise(text))]


@pytest.mark.parametrize("name", DISGUISES)
@pytest.mark.parametrize("word", ["glorpix", "cheese"])
def test_a_servers_word_is_found_in_every_disguise(name, word):
    for seed in range(10):
        text = DISGUISES[name](f"oh {word}, no", random.Random(seed))
        assert len(found([word], text)) == 1, text


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        ("Glorp", "GLORPS"),
        ("glorp", "glo rp"),
        ("green tea", "gr33n-t34"),
        ("green tea", "greentea"),
        ("ёлка", "ЁЛКА"),
        ("сыр", "c ы p"),
        ("сахар", "caхap"),
        ("сахар", "саааахар"),
        ("γάτος", "ΓΆΤΟΣ"),
        ("कुत्ता", "कुत्ता"),
        ("🍑", "🍑"),
        ("c++", "C++"),
        ("1234", "1234"),
    ],
)
def test_any_script_or_sign(word, typed):
    assert found([word], f"well {typed} then") == [typed]


def test_a_script_without_spaces():
    assert found(["苹果"], "我喜欢苹果汁") == ["苹果"]


@pytest.mark.parametrize(
    ("word", "text"),
    [
        ("cat", "concatenate"),
        ("hi", "his"),
        ("bread", "breed"),
        ("green tea", "it is green. Tea is ready"),
        ("knife", "🔪"),
        ("🍑", "peach"),
        ("c++", "plan c"),
        ("(x+)+y", "x" * 4000),
        ("https://example.com", "anything"),
        ("", "anything"),
    ],
    ids=lambda value: value[:20],
)
def test_nothing_else_matches(word, text):
    assert found([word], text) == []


def test_an_allowed_phrase_covers_only_its_own_words():
    assert found(["glorp"], "Glorp City is full of gl0rp", allowed=["glorp city"]) == ["gl0rp"]


def test_the_longest_phrase_wins():
    assert found(["green", "green tea"], "green tea") == ["green tea"]


@given(st.lists(st.text(max_size=6), max_size=4), st.text(max_size=20))
def test_any_terms_give_ordered_spans_within_the_text(words, extra):
    text = " ".join([*words, extra])
    lexicon = Lexicon(Term(word, Category.OTHER, Severity.MILD) for word in words)
    spans = [(match.start, match.end) for match in lexicon.find(normalise(text))]
    assert spans == sorted(spans)
    assert all(0 <= start < end <= len(text) for start, end in spans)
