from hypothesis import given
from hypothesis import strategies as st

from classifier.tokenizer import STAND_IN, Tokenizer
from training.encoder.vocabulary import tokenizer_of

PLAIN = tokenizer_of((piece, -1) for piece in ("▁", "▁a", "a", "b", "é", f"▁{STAND_IN}"))
TAUGHT = Tokenizer(PLAIN.model, ["bab", "ab ba"])

texts = st.lists(st.sampled_from(["a", "ab", "ba", "bab", "é", "中文", "▁"]), max_size=12).map(
    " ".join
)


@given(texts)
def test_every_token_has_a_span_and_they_come_in_order(text):
    for tokenizer in (PLAIN, TAUGHT):
        spans = tokenizer.spans(text)
        assert len(spans) == len(tokenizer.tokens(text))
        assert spans == sorted(spans)
        assert all(start < end and text[start] != " " for start, end in spans)


def test_a_line_break_reads_as_a_space():
    assert PLAIN.tokens("a\nab") == PLAIN.tokens("a ab")


def test_a_coded_name_reads_as_a_group_but_only_as_a_whole_word():
    assert TAUGHT.tokens("a ab\nba baba") == PLAIN.tokens(f"a {STAND_IN} baba")
    assert TAUGHT.spans("a ab\nba a") == [(0, 1), (2, 7), (8, 9)]
