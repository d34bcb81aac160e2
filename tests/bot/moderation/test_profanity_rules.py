from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from bot.domain.community import Community
from bot.domain.message import CommunityId, Place, Source
from bot.domain.settings import Rules, Settings
from bot.moderation.policy import Words, decide
from bot.moderation.profanity_rules import with_rule
from classifier.verdict import Action, Category, Match, Severity
from tests.support import ScriptedClassifier

CHOICE = st.tuples(
    st.none() | st.sampled_from(Category), st.sampled_from(Severity), st.sampled_from(Action)
)


def outcomes(rules):
    verdict = ScriptedClassifier().classify("hello")
    community = Community(
        CommunityId("discord", "1"), settings=Settings(rules=Rules(profanity=rules))
    )
    return {
        word: decide(
            verdict, Words((Match("", *word, 0, 0),)), community, Place("1"), Source.MESSAGE
        ).action
        for word in product(Category, Severity)
    }


@given(st.lists(CHOICE, min_size=1, max_size=5))
def test_the_latest_choice_wins_and_nothing_else_gets_harsher(choices):
    rules = ()
    for category, severity, action in choices:
        before = outcomes(rules)
        rules = with_rule(rules, category, severity, action)
        for (kind, level), outcome in outcomes(rules).items():
            if category not in (None, kind):
                assert outcome is before[kind, level]
            elif level >= severity:
                assert outcome is action
            else:
                assert outcome.harshness == min(action.harshness, before[kind, level].harshness)
    assert with_rule(rules, None, Severity.MILD, Action.NONE) == ()
