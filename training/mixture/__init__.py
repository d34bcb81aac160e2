"""What the model learns from: an endless, seeded stream of rows drawn from every corpus."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from random import Random

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from training.corpora import Row
from training.mixture.augment import mask_vowels, mistype, quote, repunctuate
from training.mixture.identities import deny, names_identity, remove_identity, swap_identity

# Taken whole in every round, this many times. All but the first have their identity swapped.
WHOLE = {"dynahate": 1, "hatemoji_build": 1, "written": 2, "examples": 3}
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
# Made afresh for every round from Dynahate's short rows.
SWAPPED, RETARGETED, OBJECTING, AGREEING, PADDED = 3000, 1200, 1100, 600, 900
DENIED, SELF_DESCRIBED = 500, 500
# From this round on, once the plain cases are learnt, each round has finishing rows too.
FINISHING_FROM = 2
JOINED, BURIED, MASKED = 1300, 500, 700
SHORT_WORDS, FULL_WINDOW_WORDS = 14, 46
MISTYPED_SHARE, REPUNCTUATED_SHARE = 0.15, 0.4
_SELF = re.compile(r"\b(?:i'?m|i am|we|us|our|as an?|fellow|proud)\b")


class Mixture:
    def __init__(self, pools: dict[str, list[Row]], seed: int) -> None:
        self.pools = pools
        self._everyday = pools["goemotions"] + pools["ubuntu_irc"]
        self._seed = seed
        self._worth = _worth_by_pool(pools)

    def __iter__(self) -> Iterator[Row]:
        for number in count():
            yield from self.round(number)

    def round(self, number: int) -> list[Row]:
        """One shuffled pass over the best corpora, with samples of the others."""
        rng = Random(f"{self._seed}/{number}")
        rows = list(self._made(rng))
        for name, times in WHOLE.items():
            pool = self.pools.get(name, [])
            rows += pool + [_swapped(row, rng) or row for row in pool * (times - 1)]
        for name, sizes in DRAWN.items():
            for hateful, size in zip((True, False), sizes, strict=True):
                rows += self._draw(name, hateful, size, rng)
        if number >= FINISHING_FROM:
            rows += list(self._finishing(rows, rng))
        rng.shuffle(rows)
        return [_roughened(row, rng) for row in rows]

    def against_everyday(self) -> Iterator[Row]:
        """Rows for the first stage, which need only tell abuse from everyday talk.

        Harmless rows that were written to look hateful would teach it to ignore a group's name.
        """
        for number in count():
            abusive = [row for row in self.round(number) if _may_be_abuse(row)]
            rows = [row for row in abusive + self._everyday if not row.profane]
            yield from Random(f"{self._seed}/{number}").sample(rows, len(rows))

    def _draw(self, name: str, hateful: bool, size: int, rng: Random) -> list[Row]:
        # Weighted sampling without replacement (Efraimidis and Spirakis).
        keyed = [
            (rng.expovariate(worth), row)
            for row, worth in zip(self.pools.get(name, []), self._worth.get(name, []), strict=True)
            if _may_be_hate(row) == hateful
        ]
        return [row for _, row in sorted(keyed, key=lambda pair: pair[0])[:size]]

    def _made(self, rng: Random) -> Iterator[Row]:
        short = [row for row in self.pools["dynahate"] if len(row.text.split()) <= SHORT_WORDS]
        hateful = [row for row in short if row.hate]
        clean = [row for row in hateful if not row.profane]

        yield from _sample([new for row in short if (new := _swapped(row, rng))], SWAPPED, rng)
        aimed_elsewhere = [text for row in clean if (text := remove_identity(row.text, rng))]
        # Not quite 0: what is left of the sentence may still point at a group.
        yield from _sample([Row(text, 0.1) for text in aimed_elsewhere], RETARGETED, rng)
        denials = [text for row in clean if (text := deny((_swapped(row, rng) or row).text, rng))]
        yield from _sample([Row(text, 0.0) for text in denials], DENIED, rng)
        # Reclaimed slurs are rare in every corpus, so the rows that may hold one are seen again.
        rude = [row for row in self.pools["dynahate"] if row.profane and not row.hate]
        yield from _sample([row for row in rude if _SELF.search(row.text)], SELF_DESCRIBED, rng)
        for objecting, size in ((True, OBJECTING), (False, AGREEING)):
            for row in _sample(hateful, size, rng):
                text = quote((_swapped(row, rng) or row).text, rng, objecting=objecting)
                yield Row(text, float(not objecting))
        for row in _sample(short, PADDED, rng):
            parts = [other.text for other in rng.choices(self._everyday, k=rng.randint(1, 3))]
            parts.insert(rng.randint(0, len(parts)), row.text.rstrip(".") + ".")
            yield Row(" ".join(parts), row.hate)

    def _finishing(self, rows: list[Row], rng: Random) -> Iterator[Row]:
        """Against two shortcuts that the corpora allow: length, and the mere name of a group."""
        everyday = self._everyday
        yield from (row for row in everyday if row.offensive == 0 and names_identity(row.text))
        harmless = [row for row in rows if row.hate == 0]
        short = [row for row in rows if row.hate == 1 and len(row.text.split()) <= SHORT_WORDS]
        for row in _sample(harmless, JOINED, rng) + _sample(short, BURIED, rng):
            parts = [row.text]
            for other in _sample(harmless, 2, rng) + _sample(everyday, 4, rng):
                if len(" ".join([*parts, other.text]).split()) <= FULL_WINDOW_WORDS:
                    parts.append(other.text)
            yield Row(" ".join(rng.sample(parts, len(parts))), row.hate)
        # The normaliser cannot restore a word that has several readings.
        for row in _sample(short, MASKED // 2, rng) + _sample(harmless, MASKED // 2, rng):
            yield replace(row, text=mask_vowels(row.text, rng))


def _may_be_hate(row: Row) -> bool:
    return row.hate is None or row.hate > 0.3


def _may_be_abuse(row: Row) -> bool:
    return _may_be_hate(row) or (row.offensive or 0) > 0.5


def _sample(rows: Sequence[Row], size: int, rng: Random) -> list[Row]:
    return rng.sample(rows, min(size, len(rows)))


def _swapped(row: Row, rng: Random) -> Row | None:
    # A slur belongs to one group, and would not follow the swap.
    text = None if row.profane else swap_identity(row.text, rng)
    return replace(row, text=text) if text else None


def _roughened(row: Row, rng: Random) -> Row:
    text = mistype(row.text, rng) if rng.random() < MISTYPED_SHARE else row.text
    return replace(row, text=repunctuate(text, rng) if rng.random() < REPUNCTUATED_SHARE else text)


def _worth_by_pool(pools: dict[str, list[Row]]) -> dict[str, list[float]]:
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
