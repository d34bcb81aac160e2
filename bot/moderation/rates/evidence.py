"""What is known of some traffic: messages counted by score band, and the labels on a few."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from bot.domain.case import Label, Trigger
from bot.domain.counts import Count, band_of
from bot.domain.rates import Kind, Labelled
from classifier.verdict import Route

# A raid is one event, however many variants of its message are labelled.
RAID_WEIGHT = 5

Group = TypeVar("Group")


class Stratum(NamedTuple):
    """Messages that had the same chance of a label. A band on a threshold makes two."""

    model: str
    route: Route
    band: int
    flagged: bool


@dataclass(slots=True)
class Tally:
    messages: int = 0
    score_sum: float = 0
    # Labels on flags and random samples.
    labelled: int = 0
    hateful: int = 0
    # The same labels, as evidence about the messages that have none.
    weight: float = 0
    hateful_weight: float = 0
    # Labels on messages that people picked out. They bound the count, and predict nothing.
    picked_hateful: int = 0
    picked_harmless: int = 0

    def add(self, other: "Tally") -> None:
        for name in self.__slots__:
            setattr(self, name, getattr(self, name) + getattr(other, name))


Evidence = Mapping[tuple[Kind, bool], Tally]
Strata = dict[Stratum, Tally]


def gather(
    counts: Mapping[Kind, Count], flags: Mapping[Kind, Count], labels: Sequence[Labelled] = ()
) -> Evidence:
    """Each kind's tally, flagged and not. `counts` includes the flags."""
    tallies: dict[tuple[Kind, bool], Tally] = {}
    for kind, count in counts.items():
        flagged = flags.get(kind, Count(0, 0))
        if flagged.messages >= count.messages:
            tallies[kind, True] = Tally(*count)
            continue
        if flagged.messages:
            tallies[kind, True] = Tally(*flagged)
        rest = count.messages - flagged.messages, count.hate_sum - flagged.hate_sum
        tallies[kind, False] = Tally(*rest)

    counted = [each for each in labels if not each.uncounted]
    for each, weight in zip(counted, weights(counted), strict=True):
        kind = Kind(each.channel_id, each.model, each.route, band_of(each.hate), each.category)
        tally = tallies.get((kind, each.trigger.is_policy))
        # A reported message may be one that was never counted.
        if tally is None:
            continue
        is_hate = each.label is Label.HATE
        if each.trigger in (Trigger.REPORT, Trigger.MISSED):
            tally.picked_hateful += each.cases * is_hate
            tally.picked_harmless += each.cases * (not is_hate)
            continue
        cases = min(each.cases, tally.messages - tally.labelled)
        # Those who appeal are mostly those who were wronged.
        weight = 0 if each.appealed else min(weight, cases)
        tally.labelled += cases
        tally.hateful += cases * is_hate
        tally.weight += weight
        tally.hateful_weight += weight * is_hate
    return tallies


def weights(labels: Sequence[Labelled]) -> list[float]:
    """What each is worth as evidence. Flags with the very same scores are one text, worth 1."""

    def text(each: Labelled) -> tuple[object, ...]:
        return each.model, each.route, each.hate, each.offensive, each.trigger

    copies: Counter[tuple[object, ...]] = Counter()
    for each in labels:
        copies[text(each)] += each.cases
    shares = [
        each.cases / (1 if each.trigger is Trigger.SAMPLE else copies[text(each)])
        for each in labels
    ]
    raids: dict[int | None, float] = defaultdict(float)
    for each, share in zip(labels, shares, strict=True):
        raids[each.raid_id] += share
    return [
        share if each.raid_id is None else share * min(1, RAID_WEIGHT / raids[each.raid_id])
        for each, share in zip(labels, shares, strict=True)
    ]


def split(evidence: Evidence, by: Callable[[Kind], Group]) -> dict[Group, Strata]:
    """The strata of each group of kinds."""
    groups: dict[Group, Strata] = defaultdict(lambda: defaultdict(Tally))
    for (kind, flagged), tally in evidence.items():
        groups[by(kind)][Stratum(kind.model, kind.route, kind.band, flagged)].add(tally)
    return {group: dict(strata) for group, strata in groups.items()}


def merge(parts: Iterable[Strata]) -> Strata:
    whole: Strata = defaultdict(Tally)
    for strata in parts:
        for stratum, tally in strata.items():
            whole[stratum].add(tally)
    return dict(whole)
