import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.counts import HATE_BANDS, band_of
from bot.domain.message import Place
from bot.domain.settings import Sensitivity, Settings, shift_odds
from bot.errors import UserError
from classifier.verdict import Action


@given(st.floats(0, 1), st.floats(-5, 5))
def test_a_shift_of_odds_is_undone_by_its_opposite(score, shift):
    assert shift_odds(shift_odds(score, shift), -shift) == pytest.approx(score, abs=1e-9)
    assert shift_odds(score, -abs(shift)) <= score + 1e-12


@given(st.floats(0, 1))
def test_a_score_lies_within_its_band(score):
    assert 0 <= band_of(score) < HATE_BANDS
    assert band_of(score) <= score * HATE_BANDS <= band_of(score) + 1


def test_a_thread_inherits_what_it_does_not_override():
    channel = {"hate": "strict", "offensive": {"action": "warn"}, "profanity": ()}
    settings = Settings.checked(
        rules={"profanity": [{"action": "delete"}]},
        overrides={"10": channel, "11": {"hate": "lenient"}},
    )
    rules = settings.rules_for(Place("10", thread_id="11"))
    assert (rules.hate, rules.offensive.action) == (Sensitivity.LENIENT, Action.WARN)
    assert rules.profanity == ()
    assert settings.rules_for(Place("10", thread_id="12")).hate is Sensitivity.STRICT
    assert settings.rules_for(Place("20")) == settings.rules


@pytest.mark.parametrize("bad", [{"ladder": ()}, {"raid_flags": 3}, {"words": {"x" * 61: "warn"}}])
def test_a_value_out_of_bounds_is_refused(bad):
    with pytest.raises(UserError, match="Nothing was changed"):
        Settings().changed(**bad)


def test_a_compact_copy_is_equal_and_shares_its_defaults():
    chosen = Settings.checked(mode="enforce", words={"turnip": "warn"}, exempt_roles={"1"})
    stored = Settings.model_validate_json(chosen.model_dump_json())
    assert stored.compact() == chosen
    assert stored.compact().rules is Settings().rules is not stored.rules
