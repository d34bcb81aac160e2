"""Servers whose true rates are known, made of scored texts, for testing the estimator."""

from collections import defaultdict
from dataclasses import dataclass
from random import Random
from statistics import fmean
from typing import NamedTuple

from bot.domain.case import Label, Trigger
from bot.domain.counts import band_of, worst_word
from bot.domain.rates import Labelled
from bot.moderation.rates.estimate import Estimator
from bot.moderation.rates.evidence import Traffic
from classifier.verdict import Action, Category, Match, Route, Severity, Thresholds, Verdict

# Teh and Cheng's figures: prob(f), prob(h), and prob(h|f) in their three countries.
PROFANE, HATE = 0.0773, 0.05
COUNTRIES = {"Australia": 0.450, "Malaysia": 0.239, "United States": 0.194}
MESSAGES = 20_000
LABELS = 200
THRESHOLDS = Thresholds(review=0.42, warn=0.6, delete=0.9)


class Text(NamedTuple):
    verdict: Verdict
    is_hate: bool


def scored(hate, profane=True, *, model="made-up", category=Category.OTHER, offensive=0.5):
    matches = (Match("damn", category, Severity.MILD, 0, 4),) if profane else ()
    route = Route.SCREENED if profane else Route.UNSCREENED
    return Verdict(hate, offensive, matches, route, False, model, THRESHOLDS)


def within_bands(profane, random):
    """From each score band of the profane messages, in proportion to its size."""
    ordered = sorted(profane, key=lambda text: (band_of(text.verdict.hate), random.random()))
    step, start = len(ordered) / LABELS, random.random()
    return [ordered[int((start + i) * step)] for i in range(LABELS)]


def equally_by_band(profane, random):
    """As many from each band as from any other, while it has any left."""
    taken = defaultdict(int)

    def turn(text):
        taken[band_of(text.verdict.hate)] += 1
        return taken[band_of(text.verdict.hate)]

    return sorted(random.sample(profane, len(profane)), key=turn)[:LABELS]


def flags_only(profane, random):
    flags = [text for text in profane if text.verdict.action is not Action.NONE]
    return random.sample(flags, min(LABELS, len(flags)))


def label_on(text, channel_id=""):
    verdict = text.verdict
    trigger = Trigger.SAMPLE if verdict.action is Action.NONE else Trigger.HATE
    label = Label.HATE if text.is_hate else Label.NOT_HATE
    category = worst_word(verdict.matches)[0]
    scores = (verdict.hate, verdict.offensive)
    return Labelled(channel_id, verdict.model, verdict.route, category, *scores, trigger, label)


@dataclass
class Score:
    """How one figure fared over many runs."""

    close: float
    covered: float
    width: float
    bias: float

    @classmethod
    def of(cls, estimates, truth):
        return cls(
            fmean(abs(each.value - truth) <= 0.05 for each in estimates),
            fmean(each.low <= truth <= each.high for each in estimates),
            fmean(each.high - each.low for each in estimates),
            fmean(each.value - truth for each in estimates),
        )

    def __str__(self):
        return (
            f"within 5 points {self.close:4.0%}  covered {self.covered:6.1%}  "
            f"width {100 * self.width:4.1f}  bias {100 * self.bias:+5.1f}"
        )


def simulate(texts, hate_if_profane, pickers, runs):
    """For each way of picking labels, the rates of `runs` seeded servers."""
    pools = defaultdict(list)
    for text in texts:
        pools[text.verdict.profane, text.is_hate].append(text)

    def draw(profane, share, count, random):
        hateful = round(share * count)
        return random.choices(pools[profane, True], k=hateful) + random.choices(
            pools[profane, False], k=count - hateful
        )

    size = round(PROFANE * MESSAGES)
    # The rest of a server is drawn once: it has no labels, and is most of the work.
    rest = Traffic()
    for text in draw(False, hate_if_not_profane(hate_if_profane), MESSAGES - size, Random(0)):
        rest.add(text.verdict)
    results = {picker: [] for picker in pickers}
    for seed in range(runs):
        random = Random(seed)
        profane = draw(True, hate_if_profane, size, random)
        traffic = Traffic(dict(rest.counts), dict(rest.flags))
        for text in profane:
            traffic.add(text.verdict)
        for picker in pickers:
            labels = [label_on(text) for text in picker(profane, random)]
            results[picker].append(Estimator(traffic.evidence(labels)).overall())
    return results


def hate_if_not_profane(hate_if_profane):
    """Equation 3.2."""
    return (HATE - hate_if_profane * PROFANE) / (1 - PROFANE)
