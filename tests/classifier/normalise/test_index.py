from fnmatch import fnmatchcase

from hypothesis import given
from hypothesis import strategies as st

from classifier.normalise.index import WordIndex


@given(st.lists(st.text("aeb", min_size=1, max_size=3)), st.text("aeb43*", min_size=1, max_size=3))
def test_agrees_with_trying_each_word_in_turn(words, pattern):
    glob = pattern.translate(str.maketrans("43*", "ae?"))
    expected = next((word for word in words if fnmatchcase(word, glob)), None)
    assert WordIndex(words).best(pattern) == expected
