"""What is known of some traffic: messages counted by score band, and the labels on a few."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from bot.domain.case import Label, Trigger
from bot.domain.counts import Count, band_of, worst_word
from bot.domain.rates import Kind, Labelled
from classifier.verdict import Action, Route, Verdict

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

    @property
    def has_labels(self) -> bool:
        return bool(self.labelled or self.picked_hateful or self.picked_harmless)

    def note(self, label: Labelled, weight: float) -> None:
        is_hate = label.label is Label.HATE
        if label.trigger in (Trigger.REPORT, Trigger.MISSED):
            self.picked_hateful += label.cases * is_hate
            self.picked_harmless += label.cases * (not is_hate)
            return
        cases = min(label.cases, self.messages - self.labelled)
        # Those who appeal are more often those who were wronged.
        weight = 0 if label.appealed else min(weight, cases)
        self.labelled += cases
        self.hateful += cases * is_hate
        self.weight += weight
        self.hateful_weight += weight * is_hate

    def add(self, other: "Tally") -> None:
        for name in self.__slots__:
            setattr(self, name, getattr(self, name) + getattr(other, name))


Evidence = Mapping[tuple[Kind, bool], Tally]
Strata = dict[Stratum, Tally]


@dataclass(slots=True)
class Traffic:
    """Messages by kind, and the flags among them."""

    counts: dict[Kind, Count] = field(default_factory=dict)
    flags: dict[Kind, Count] = field(default_factory=dict)

    def add(self, verdict: Verdict, channel_id: str = "") -> None:
        """Count a text as the default policy would treat it."""
        category, _ = worst_word(verdict.matches)
        kind = Kind(channel_id, verdict.model, verdict.route, band_of(verdict.hate), category)
        for tally in [self.counts] if verdict.action is Action.NONE else [self.counts, self.flags]:
            messages, hate_sum = tally.get(kind, (0, 0))
            tally[kind] = Count(messages + 1, hate_sum + verdict.hate)

    def evidence(self, labels: Sequence[Labelled] = ()) -> Evidence:
        """Each kind's tally, flagged and not."""
        tallies: dict[tuple[Kind, bool], Tally] = {}
        for kind, count in self.counts.items():
            flagged = self.flags.get(kind, Count(0, 0))
            rest = count.messages - flagged.messages
            if flagged.messages:
                tallies[kind, True] = Tally(*(flagged if rest > 0 else count))
            if rest > 0:
                tallies[kind, False] = Tally(rest, count.hate_sum - flagged.hate_sum)
        counted = [each for each in labels if not each.uncounted]
        for each, weight in zip(counted, weights(counted), strict=True):
            kind = Kind(each.channel_id, each.model, each.route, band_of(each.hate), each.category)
            # A reported message may be one that was never counted.
            if tally := tallies.get((kind, each.trigger.is_policy)):
                tally.note(each, weight)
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
