"""What a community does about a text. Pure: no clock, no database, no platform."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.domain.case import Trigger
from bot.domain.community import Community
from bot.domain.message import Place, Source
from bot.domain.settings import Rules
from classifier.verdict import Action, Match, Thresholds, Verdict


@dataclass(frozen=True, slots=True)
class Decision:
    action: Action
    trigger: Trigger


@dataclass(frozen=True, slots=True)
class Words:
    """The listed words in a text, as one community sees them."""

    # The lexicon's matches, less those that the community allows.
    profane: tuple[Match, ...]
    # Matches of the community's own terms.
    own: tuple[Match, ...] = ()


def decide(
    verdict: Verdict, words: Words, community: Community, place: Place, source: Source
) -> Decision:
    """The harshest thing that any rule asks for. On a tie, the first rule gives the reason."""
    rules = community.settings.rules_for(place)
    harshest = max(_demands(verdict, words, community, rules), key=lambda d: d.action.harshness)
    if source is not Source.MESSAGE and harshest.action is not Action.NONE:
        return Decision(Action.REVIEW, harshest.trigger)
    return harshest


def _demands(
    verdict: Verdict, words: Words, community: Community, rules: Rules
) -> Iterator[Decision]:
    thresholds = rules.hate.thresholds(verdict.thresholds)
    yield Decision(_hate_action(verdict, community, thresholds), Trigger.HATE)
    if verdict.bare_slur and words.profane:
        yield Decision(Action.REVIEW, Trigger.SLUR)
    for match in words.own:
        yield Decision(community.settings.words[match.term], Trigger.WORD)
    for rule in rules.profanity:
        if any(
            rule.category in (None, match.category) and match.severity >= rule.severity
            for match in words.profane
        ):
            yield Decision(rule.action, Trigger.PROFANITY)
    if verdict.offensive >= rules.offensive.threshold:
        yield Decision(rules.offensive.action, Trigger.OFFENSIVE)


def _hate_action(verdict: Verdict, community: Community, thresholds: Thresholds) -> Action:
    # Labels may hold back a warning or a deletion, but never hide a message from review:
    # no later label could then correct them.
    if verdict.hate < thresholds.review:
        return Action.NONE
    action = thresholds.action_for(community.calibration.cautious_hate(verdict))
    return Action.REVIEW if action is Action.NONE else action
