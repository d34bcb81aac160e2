import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.case import Trigger
from bot.domain.community import Calibration, Community
from bot.domain.message import CommunityId
from bot.domain.settings import Override, Sensitivity, Settings
from bot.errors import UserError
from bot.moderation.rates import adapt
from classifier.verdict import Action, Route, Thresholds
from tests.simulated_servers import THRESHOLDS, Text, label_on, scored

MODEL = "made-up"
HOME = Community(CommunityId("discord", "1"))


def labels(score, hate=0, harmless=0, **fields):
    texts = [Text(scored(score, offensive=i / 1000), i < hate) for i in range(hate + harmless)]
    return [label_on(text, "a")._replace(**fields) for text in texts]


def shift(found):
    return adapt.recalibrate(found, MODEL).shifts.get(Route.SCREENED, 0)


def suggest(found, community=HOME):
    return adapt.suggest(found, community, MODEL, THRESHOLDS)


def test_labels_that_agree_with_the_model_move_nothing():
    assert shift(labels(0.8, hate=80, harmless=20)) == 0


def test_a_shift_is_shrunk_and_bounded():
    few, more, many = (shift(labels(0.8, harmless=count)) for count in (4, 6, 500))
    assert few == 0 > more > -1.2 > many == -adapt.MAX_SHIFT


def test_each_side_is_shifted_alone():
    assert set(adapt.recalibrate(labels(0.8, harmless=30), MODEL).shifts) == {Route.SCREENED}


@pytest.mark.parametrize(
    "fields",
    [{"model": "another"}, {"trigger": Trigger.REPORT}, {"trigger": Trigger.PROFANITY}],
)
def test_only_this_models_own_flags_recalibrate(fields):
    assert adapt.recalibrate(labels(0.8, harmless=50, **fields), MODEL) == Calibration()


def test_a_raid_cannot_swamp_other_labels():
    ordinary = labels(0.8, hate=15, harmless=25)
    copies = labels(0.7, hate=1, cases=900)
    variants = labels(0.7, hate=900, raid_id=1)
    assert shift(ordinary) < shift(ordinary + copies) < shift(ordinary + variants) < -0.7
    assert suggest(labels(0.85, hate=1, cases=900) + labels(0.85, hate=900, raid_id=1)) is None


@given(st.floats(0.42, 1), st.integers(5, 40), st.integers(0, 40))
def test_a_further_not_hate_label_never_raises_a_score(score, hate, harmless):
    before, after = (shift(labels(score, hate, harmless + extra)) for extra in (0, 1))
    assert -adapt.MAX_SHIFT <= after <= before <= adapt.MAX_SHIFT


def test_confirmed_flags_below_a_threshold_suggest_lowering_it():
    found = suggest(labels(0.85, hate=69, harmless=1))
    assert (found.action, found.after) == (Action.DELETE, Thresholds(0.42, 0.6, 0.77))
    assert (found.labels, found.precision.value) == (70, 69 / 70)
    accepted = adapt.accept(found, Settings(), THRESHOLDS)
    assert accepted.rules.hate.thresholds(THRESHOLDS) == found.after
    with pytest.raises(UserError, match="no longer stands"):
        adapt.accept(found, accepted, THRESHOLDS)


def test_a_warning_is_never_suggested_below_the_review_threshold():
    assert suggest(labels(0.5, hate=30)).after == Thresholds(0.42, 0.42, 0.9)


@pytest.mark.parametrize(
    "found", [labels(0.5, hate=19), labels(0.85, hate=85, harmless=15), labels(0.95, hate=99)]
)
def test_weak_or_irrelevant_evidence_suggests_nothing(found):
    assert suggest(found) is None


def test_a_channel_with_its_own_thresholds_is_no_evidence_for_the_rest():
    settings = Settings(overrides={"a": Override(hate=Sensitivity.STRICT)})
    assert suggest(labels(0.85, hate=70), Community(HOME.id, settings=settings)) is None
