"""The sliders: what other hate thresholds would have done, quickly enough to drag them."""

from datetime import date

from bot.domain.community import Community
from bot.domain.settings import ExactThresholds
from bot.moderation.preview import Effect, Past, effect
from classifier.verdict import Action


class Replay:
    """Costly to make. Most messages are harmless, and are replayed only if a slider nears them."""

    def __init__(self, community: Community, past: list[Past], since: date) -> None:
        self.community = community
        self.since = since
        self._flagged: list[Past] = []
        self._left_alone: list[Past] = []
        for each in past:
            is_left_alone = effect([each], community, community.settings).actions[Action.NONE] > 0
            (self._left_alone if is_left_alone else self._flagged).append(each)
        self.as_it_is = effect(self._flagged, community, community.settings)

    def under(self, thresholds: ExactThresholds) -> Effect:
        settings = self.community.settings
        tried = settings.changed(rules=settings.rules.changed(hate=thresholds))
        near = [each for each in self._left_alone if each.verdict.hate >= thresholds.review]
        return effect(self._flagged + near, self.community, tried)
