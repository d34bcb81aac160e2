from hypothesis import given
from hypothesis import strategies as st

from classifier.calibration import sigmoid

tokens = st.lists(st.integers(0, 40_000), min_size=1, max_size=20)


@given(tokens, tokens)
def test_padding_never_lowers_a_score(classifier, text, padding):
    stage = classifier.bundle.first_stage
    assert (stage.log_odds(text + padding) >= stage.log_odds(text) - 1e-4).all()


def test_what_it_clears_is_far_from_a_flag(classifier):
    assert sigmoid(classifier.bundle.first_stage.limits[0]) < 0.51 * classifier.thresholds.review
