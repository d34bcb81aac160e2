"""From evidence to rates, by Teh and Cheng's equations 3.1 and 3.2."""

from math import sqrt

import numpy as np

from bot.domain.rates import Estimate, Rates
from bot.moderation.rates.evidence import Evidence, Strata, merge, split
from bot.moderation.rates.posterior import Floats, Hate, Posterior
from classifier.verdict import Category, Route

# Fewer messages than this give no rate; fewer on one side of the pair, none for that side.
MIN_MESSAGES = 100
MIN_SIDE = 20
# The share of hate that a filter misses means nothing until there is some hate.
MIN_HATEFUL = 5
MAX_CHANNELS = 100
_Z = 1.96


def counted(hits: float, total: float) -> Estimate:
    """A share, with Wilson's interval."""
    share, padded = hits / total, total + _Z**2
    centre = (hits + _Z**2 / 2) / padded
    reach = _Z * sqrt(max(hits * (1 - share), 0) + _Z**2 / 4) / padded
    return Estimate(share, min(max(centre - reach, 0), share), max(min(centre + reach, 1), share))


class Estimator:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._whole = split(evidence, lambda _: None).get(None, {})
        self._posterior = Posterior(self._whole)

    def overall(self) -> Rates:
        return self._rates(*_sides(self._whole))

    def channels(self, most: int = MAX_CHANNELS) -> dict[str, Rates]:
        """The busiest, busiest first."""
        channels = split(self._evidence, lambda kind: kind.channel_id)
        busiest = sorted(channels, key=lambda id: (-_messages(channels[id]), id))
        return {id: self._rates(*_sides(channels[id])) for id in busiest[:most]}

    def categories(self) -> dict[Category, Rates]:
        """Commonest first."""
        groups = split(self._evidence, lambda kind: kind.category)
        found = sorted(filter(None, groups), key=lambda name: (-_messages(groups[name]), name))
        return {
            name: self._rates(groups[name], merge(groups[n] for n in groups if n is not name))
            for name in found
        }

    def _rates(self, profane: Strata, others: Strata) -> Rates:
        tallies = [*profane.items(), *others.items()]
        messages = _messages(profane) + _messages(others)
        sizes = (
            messages,
            _messages(profane),
            sum(tally.labelled for _, tally in tallies),
            sum(tally.labelled for stratum, tally in tallies if not stratum.flagged),
        )
        if messages < MIN_MESSAGES:
            return Rates(*sizes)
        f, not_f = self._hate(profane), self._hate(others)
        hate = f + not_f
        missed = None
        if hate.likeliest >= MIN_HATEFUL:
            draws = (not_f.draws / np.maximum(hate.draws, 1))[hate.draws > 0]
            missed = _estimate(not_f.likeliest / hate.likeliest, draws, hate)
        return Rates(
            *sizes,
            profane=counted(f.messages, messages),
            hate_if_profane=_share(f, f.messages) if f.messages >= MIN_SIDE else None,
            hate_if_not_profane=_share(not_f, not_f.messages)
            if not_f.messages >= MIN_SIDE
            else None,
            hate_and_profane=_share(f, messages),
            hate=_share(hate, messages),
            missed_by_filter=missed,
        )

    def _hate(self, strata: Strata) -> Hate:
        screened, unscreened = (self._posterior.hate(side) for side in _sides(strata))
        return screened + unscreened


def _sides(strata: Strata) -> list[Strata]:
    return [
        {stratum: tally for stratum, tally in strata.items() if stratum.route is route}
        for route in (Route.SCREENED, Route.UNSCREENED)
    ]


def _messages(strata: Strata) -> int:
    return sum(tally.messages for tally in strata.values())


def _share(hate: Hate, messages: int) -> Estimate:
    return _estimate(hate.likeliest / messages, hate.draws / messages, hate)


def _estimate(value: float, draws: Floats, basis: Hate) -> Estimate:
    low, high = np.quantile(draws, [0.025, 0.975])
    return Estimate(value, min(float(low), value), max(float(high), value), _on_people(basis))


def _on_people(hate: Hate) -> float:
    """The share of the model's doubt, in log odds, that labels have removed."""
    left, unaided = (
        float(np.log((draws + 0.5) / (hate.messages - draws + 0.5)).std())
        for draws in (hate.draws, hate.unaided)
    )
    return round(1 - left / unaided, 2) if left < unaided and hate.messages else 0
