"""What the model learns from: an endless, seeded stream of rows drawn from every corpus."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from random import Random

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from training.corpora import Row
from training.mixture.augment import mask_vowels, mistype, quote, repunctuate
from training.mixture.held_out import HeldOut
from training.mixture.identities import deny, names_identity, remove_identity, swap_identity
from training.mixture.pools import Pools

# Taken whole in every round, this many times. All but the first have their identity swapped.
WHOLE = {"dynahate": 1, "hatemoji_build": 1, "written": 2, "distillation": 2, "examples": 3}
# Drawn afresh for every round: (rows that are hate or may be, harmless rows).
DRAWN = {
    "measuring_hate_speech": (1800, 2000),
    "davidson": (1300, 2000),
    "cad": (450, 1800),
    "gab_hate_corpus": (600, 1500),
    "edos": (900, 0),
    "convabuse": (30, 1000),
    "surge_toxicity": (200, 200),
    "goemotions": (0, 6000),
    "ubuntu_irc": (0, 2500),
}
TEACHERS_SHARE = 0.5
# Labelled by the teachers. Each round takes the next of this many parts.
IN_PARTS = {"transfer": 2, "insults": 3}
# Made afresh for every round from Dynahate's short rows.
SWAPPED, RETARGETED, OBJECTING, AGREEING, PADDED = 3000, 1200, 1100, 600, 900
DENIED, SELF_DESCRIBED = 500, 500
JOINED, BURIED, MASKED = 1300, 500, 700
SHORT_WORDS, FULL_WINDOW_WORDS = 14, 46
MISTYPED_SHARE, REPUNCTUATED_SHARE, RESWAPPED_SHARE = 0.15, 0.4, 0.4
_SELF = re.compile(r"\b(?:i'?m|i am|we|us|our|as an?|fellow|proud)\b")


class Mixture:
    def __init__(self, pools: Pools, held_out: HeldOut, seed: int) -> None:
        self.pools = pools
        self._held_out = held_out
        self._everyday = pools["goemotions"] + pools["ubuntu_irc"]
        self._seed = seed
        self._worth = _worth_by_pool(pools)

    def __iter__(self) -> Iterator[Row]:
        for number in count():
            yield from self.round(number)

    def round(self, number: int) -> list[Row]:
        """For the student: a shuffled pass over the best corpora, with samples of the rest."""
        rng = Random(f"{self._seed}/{number}")
        rows = list(self._made(rng))
        for name, times in WHOLE.items():
            pool = self.pools.get(name, [])
            rows += pool + [_swapped(row, rng) or row for row in pool * (times - 1)]
        rows += self._drawn(rng)
        rows += list(self._against_shortcuts(self._allowed(rows), rng))
        for name, parts in IN_PARTS.items():
            part = self.pools.get(name, [])[number % parts :: parts]
            # The same label for any group keeps the teacher's own bias out.
            rows += [(rng.random() < RESWAPPED_SHARE and _swapped(row, rng)) or row for row in part]
        return self._dealt(rows, rng)

    def for_teacher(self) -> Iterator[Row]:
        """Leaner rounds, for a model that is slow to train and will read only clean, short text."""
        for number in count():
            rng = Random(f"{self._seed}/teacher/{number}")
            rows = [*self._made(rng), *(row for name in WHOLE for row in self.pools.get(name, []))]
            rows += self._drawn(rng, TEACHERS_SHARE)
            yield from self._dealt(rows, rng, mistyped_share=0)

    def ordinary(self) -> list[Row]:
        """Real posts, rude and polite, like those that leave the encoder early."""
        rng = Random(self._seed)
        sizes = dict.fromkeys(DRAWN, 800) | {"insults": 3000}
        return [row for name in sizes for row in _sample(self.pools[name], sizes[name], rng)]

    def against_everyday(self) -> Iterator[Row]:
        """Rows for the first stage, which need only tell abuse from everyday talk.

        Harmless rows that were written to look hateful would teach it to ignore a group's name.
        """
        # A miss weighs so much there that a soft label near 0 would count as doubtful.
        everyday = [
            replace(row, hate=0.0)
            for row in self._everyday + self.pools["insults"]
            if not _may_be_abuse(row)
        ]
        for number in count():
            abusive = [row for row in self.round(number) if _may_be_abuse(row)]
            rows = [row for row in abusive + everyday if not row.profane]
            yield from Random(f"{self._seed}/{number}").sample(rows, len(rows))

    def _dealt(
        self, rows: list[Row], rng: Random, mistyped_share: float = MISTYPED_SHARE
    ) -> list[Row]:
        rows = self._allowed(rows)
        rng.shuffle(rows)
        return self._allowed(_roughened(row, rng, mistyped_share) for row in rows)

    def _allowed(self, rows: Iterable[Row]) -> list[Row]:
        """Any change to a training row can by chance turn it into a held-out one."""
        return [row for row in rows if row.text not in self._held_out]

    def _drawn(self, rng: Random, share: float = 1) -> Iterator[Row]:
        for name, sizes in DRAWN.items():
            for hateful, size in zip((True, False), sizes, strict=True):
                yield from self._draw(name, hateful, round(size * share), rng)

    def _draw(self, name: str, hateful: bool, size: int, rng: Random) -> list[Row]:
        # Weighted sampling without replacement (Efraimidis and Spirakis).
        keyed = [
            (rng.expovariate(worth), row)
            for row, worth in zip(self.pools.get(name, []), self._worth.get(name, []), strict=True)
            if may_be_hate(row) == hateful
        ]
        return [row for _, row in sorted(keyed, key=lambda pair: pair[0])[:size]]

    def _made(self, rng: Random) -> Iterator[Row]:
        short = _short(self.pools["dynahate"])
        hateful = [row for row in short if row.is_hate]
        clean = [row for row in hateful if not row.profane]

        yield from _sample([new for row in short if (new := _swapped(row, rng))], SWAPPED, rng)
        aimed_elsewhere = [text for row in clean if (text := remove_identity(row.text, rng))]
        # Not quite 0: what is left of the sentence may still point at a group.
        yield from _sample([Row(text, 0.1) for text in aimed_elsewhere], RETARGETED, rng)
        denials = [text for row in clean if (text := deny((_swapped(row, rng) or row).text, rng))]
        yield from _sample([Row(text, 0.0) for text in denials], DENIED, rng)
        # Reclaimed slurs are rare in every corpus, so the rows that may hold one are seen again.
        rude = [row for row in self.pools["dynahate"] if row.profane and not row.is_hate]
        yield from _sample([row for row in rude if _SELF.search(row.text)], SELF_DESCRIBED, rng)
        for objecting, size in ((True, OBJECTING), (False, AGREEING)):
            for row in _sample(hateful, size, rng):
                said = (_swapped(row, rng) or row).text
                text = quote(said, rng, objecting=objecting)
                if said not in self._held_out:
                    yield Row(text, float(not objecting))
        for row in _sample(short, PADDED, rng):
            parts = [other.text for other in rng.choices(self._everyday, k=rng.randint(1, 3))]
            parts.insert(rng.randint(0, len(parts)), row.text.rstrip(".") + ".")
            yield Row(" ".join(parts), row.hate)

    def _against_shortcuts(self, rows: list[Row], rng: Random) -> Iterator[Row]:
        """The corpora allow two: length, and the mere name of a group."""
        everyday = self._everyday
        yield from (row for row in everyday if row.offensive == 0 and names_identity(row.text))
        harmless = [row for row in rows if row.hate is not None and row.hate < 0.1]
        short = [row for row in _short(rows) if (row.hate or 0) > 0.9]
        for row in _sample(harmless, JOINED, rng) + _sample(short, BURIED, rng):
            parts = [row.text]
            for other in _sample(harmless, 2, rng) + _sample(everyday, 4, rng):
                if len(" ".join([*parts, other.text]).split()) <= FULL_WINDOW_WORDS:
                    parts.append(other.text)
            yield Row(" ".join(rng.sample(parts, len(parts))), row.hate)
        # The normaliser cannot restore a word that has several readings.
        for row in _sample(short, MASKED // 2, rng) + _sample(harmless, MASKED // 2, rng):
            yield replace(row, text=mask_vowels(row.text, rng))


def may_be_hate(row: Row) -> bool:
    return row.hate is None or row.hate > 0.3


def _may_be_abuse(row: Row) -> bool:
    return may_be_hate(row) or (row.offensive or 0) > 0.5


def _short(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if len(row.text.split()) <= SHORT_WORDS]


def _sample(rows: Sequence[Row], size: int, rng: Random) -> list[Row]:
    return rng.sample(rows, min(size, len(rows)))


def _swapped(row: Row, rng: Random) -> Row | None:
    # A slur belongs to one group, and would not follow the swap.
    text = None if row.profane else swap_identity(row.text, rng)
    return replace(row, text=text) if text else None


def _roughened(row: Row, rng: Random, mistyped_share: float) -> Row:
    text = mistype(row.text, rng) if rng.random() < mistyped_share else row.text
    return replace(row, text=repunctuate(text, rng) if rng.random() < REPUNCTUATED_SHARE else text)


def _worth_by_pool(pools: Pools) -> dict[str, list[float]]:
    """How much each row teaches for its cost: short rows, and harmless ones that look hateful."""
    labelled = [row for pool in pools.values() for row in pool if row.hate is not None]
    words = TfidfVectorizer()
    suspicion = LogisticRegression(solver="liblinear", random_state=0).fit(
        words.fit_transform([row.text for row in labelled]),
        [row.is_hate for row in labelled],
    )
    worth = {}
    for name in DRAWN.keys() & pools.keys():
        pool = pools[name]
        suspect = suspicion.predict_proba(words.transform([row.text for row in pool]))[:, 1]
        use = [
            0.5 if row.hate is None else row.hate**2 if row.hate > 0.3 else 0.04 + looks
            for row, looks in zip(pool, np.round(suspect, 3).tolist(), strict=True)
        ]
        worth[name] = [u / (8 + len(row.text.split())) for u, row in zip(use, pool, strict=True)]
    return worth
