import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.settings import MAX_TIMEOUT_MINUTES
from bot.errors import UserError
from bot.moderation.ladders import ladder_words, parse_ladder


@given(st.lists(st.integers(0, MAX_TIMEOUT_MINUTES), min_size=1, max_size=10).map(sorted))
def test_a_ladder_reads_back_as_it_is_shown(ladder):
    assert parse_ladder(ladder_words(ladder)) == tuple(ladder)


def test_units_as_people_type_them():
    assert parse_ladder("0 10; 30 Min, 2 hours,1D 1w") == (0, 10, 30, 120, 1440, 10080)


@pytest.mark.parametrize("text", ["1.5h", "-5", "10s", "1 month", "1h30m", "9" * 200])
def test_what_could_be_misread_is_refused(text):
    with pytest.raises(UserError):
        parse_ladder(text)
