"""The messages that everything is timed on: real chat, with no text twice."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from random import Random

from training.corpora import SOURCES, Corpora

# Seconds a message, for each set, and for the mix if that was timed by itself.
Times = Mapping[str, float]
MIX = "Mix"

_HELD_OUT = ("goemotions", "ubuntu_irc", "conda")
_FOR_TUNING = ("goemotions", "ubuntu_irc", "convabuse")


@dataclass(frozen=True)
class Chat:
    sets: dict[str, list[str]]
    # Other texts, with which a process loads whatever it loads on first use.
    warm_up: list[str]

    @staticmethod
    def load(corpora: Corpora, scale: float, dev: bool) -> "Chat":
        seen: set[str] = set()

        def unseen(name: str, split: str) -> list[str]:
            texts = []
            for row in corpora.rows(name, split):
                if (key := " ".join(row.text.casefold().split())) not in seen:
                    seen.add(key)
                    texts.append(row.text)
            Random(0).shuffle(texts)
            return texts

        names, split = (_FOR_TUNING, "dev") if dev else (_HELD_OUT, "test")
        sets = {SOURCES[name].title: unseen(name, split) for name in names}
        scaled = {name: texts[: max(int(len(texts) * scale), 20)] for name, texts in sets.items()}
        return Chat(scaled, unseen("ubuntu_irc", "train")[:200])

    @property
    def mix(self) -> list[str]:
        texts = [text for texts in self.sets.values() for text in texts]
        Random(0).shuffle(texts)
        return texts

    def endless(self) -> Iterator[str]:
        """The mix over and over. After its first round, each text ends in a number of its own."""
        mix, serial = self.mix, count()
        yield from mix
        while True:
            yield from (f"{text} {next(serial)}" for text in mix)

    def of_mix(self, times: Times) -> float:
        if MIX in times:
            return times[MIX]
        total = sum(times[name] * len(texts) for name, texts in self.sets.items())
        return total / sum(map(len, self.sets.values()))

    @property
    def header(self) -> list[str]:
        return ["", MIX, *self.sets]

    def rates(self, heading: str, times: Times) -> list[str]:
        """A row of messages a second."""
        each = [self.of_mix(times), *(times[name] for name in self.sets)]
        return [heading, *(f"{1 / t:,.0f}" if t < 0.01 else f"{1 / t:.1f}" for t in each)]

    def ratios(self, heading: str, ours: Times, theirs: Times) -> list[str]:
        """A row of how many times faster we are."""
        each = [self.of_mix(theirs) / self.of_mix(ours), *(theirs[n] / ours[n] for n in self.sets)]
        return [heading, *(f"{ratio:,.0f}" if ratio > 20 else f"{ratio:.1f}" for ratio in each)]
