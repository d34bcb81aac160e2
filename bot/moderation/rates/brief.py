"""Only the figures that rank channels and categories, for a reader who is waiting."""

from bot.domain.rates import Rates
from bot.moderation.rates.estimate import MIN_MESSAGES, MIN_SIDE, Estimator, _messages, _share
from bot.moderation.rates.evidence import Strata


class BriefEstimator(Estimator):
    """Gives the counts and prob(h|f). Most of the work is on the messages without profanity."""

    def _rates(self, profane: Strata, others: Strata) -> Rates:
        among = _messages(profane)
        messages = among + _messages(others)
        if messages < MIN_MESSAGES or among < MIN_SIDE:
            return Rates(messages, among)
        return Rates(messages, among, hate_if_profane=_share(self._hate(profane), among))
