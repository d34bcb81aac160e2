from hypothesis import given
from hypothesis import strategies as st

from classifier.windows import cut_windows
from training.encoder.vocabulary import tokenizer_of

SIZE = 24
# One token for each letter, so that a word can outgrow the window.
LETTERS = tokenizer_of((start + letter, -1) for start in ("", "▁") for letter in "ab.")

texts = st.lists(st.sampled_from(["a", "b", "ab ", " ", ". ", "\n", "a" * 30]), max_size=120).map(
    lambda pieces: "".join(pieces).strip()
)


@given(texts)
def test_every_short_run_of_tokens_lies_whole_in_a_window(text):
    windows = cut_windows(text, LETTERS, SIZE)
    places = [index for index, character in enumerate(text) if not character.isspace()]
    for index in range(len(places)):
        run = places[index : index + SIZE // 4]
        assert any(w.start <= run[0] and run[-1] < w.start + len(w.text) for w in windows)


@given(texts)
def test_windows_fit_match_the_text_and_cost_linearly(text):
    windows = cut_windows(text, LETTERS, SIZE)
    for window in windows:
        assert 0 < len(window.tokens) <= SIZE
        assert text.startswith(window.text, window.start)
        # A letter's token depends on whether it starts a word, so read the window in its place.
        before = len(LETTERS.tokens(text[: window.start].rstrip()))
        through = LETTERS.tokens(text[: window.start + len(window.text)])
        assert list(window.tokens) == through[before:]
    assert sum(len(window.tokens) for window in windows) <= 4 * len(LETTERS.tokens(text))


def test_cuts_fall_between_sentences():
    windows = cut_windows("ab ba b. " * 20 + "ab ba b.", LETTERS, SIZE)
    assert len(windows) > 1
    assert all(window.text.startswith("ab") and window.text.endswith(".") for window in windows)
