import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.community import Calibration, Community
from bot.domain.message import Source
from bot.domain.settings import Settings
from bot.moderation.own_words import OwnWords
from bot.moderation.policy import decide
from classifier.verdict import Action, Route
from tests.bot.harness import GENERAL, HOME
from tests.support import HATEFUL, ScriptedClassifier


def action(text, source=Source.MESSAGE, shift=0, **settings):
    calibration = Calibration("scripted", dict.fromkeys(Route, shift))
    community = Community(HOME, "", Settings.checked(**settings), calibration)
    verdict = ScriptedClassifier().classify(text)
    words = OwnWords(community.settings).find(text, verdict)
    return decide(verdict, words, community, GENERAL, source).action


@given(st.floats(0, 1), st.floats(-8, 8))
def test_labels_never_act_more_nor_hide_a_flag(score, shift):
    text = f"score:{score:.3f}"
    plain, shifted = action(text), action(text, shift=shift)
    assert plain is ScriptedClassifier().classify(text).action
    assert shifted.harshness <= plain.harshness
    assert (shifted is Action.NONE) == (plain is Action.NONE)


@pytest.mark.parametrize("source", [source for source in Source if source is not Source.MESSAGE])
def test_only_a_members_own_message_is_acted_on(source):
    assert action(HATEFUL, source) is Action.REVIEW


def test_swearing_is_left_alone_unless_a_rule_covers_it_and_it_is_not_allowed():
    rules = {"profanity": [{"action": "delete"}]}
    assert action("oh shit, you nitwit") is Action.NONE
    assert action("oh shit", rules=rules) is Action.DELETE
    assert action("oh shit", rules=rules, allowed_words={"shit"}) is Action.NONE
    slurs_only = {"profanity": [{"action": "delete", "severity": 3}]}
    assert action("oh shit", rules=slurs_only) is Action.NONE
