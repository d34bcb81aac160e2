"""The sliders: what other hate thresholds would have done, quickly enough to drag them."""

from datetime import date

from bot.domain.community import Community
from bot.domain.settings import ExactThresholds
from bot.moderation.preview import Effect, Past, effect
from classifier.verdict import Thresholds


class Replay:
    def __init__(
        self, community: Community, defaults: Thresholds, past: list[Past], since: date
    ) -> None:
        self.community = community
        self.since = since
        self.as_it_is = effect(past, community, community.settings)
        self._defaults = defaults
        self._past = past

    def under(self, thresholds: ExactThresholds) -> Effect:
        settings = self.community.settings
        if thresholds.thresholds(self._defaults) == settings.rules.hate.thresholds(self._defaults):
            return self.as_it_is
        tried = settings.changed(rules=settings.rules.changed(hate=thresholds))
        return effect(self._past, self.community, tried)
