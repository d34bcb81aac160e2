"""The same texts through other people's classifiers, where they are installed."""

import logging
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import f1_score

from training.detoxify import DETOXIFY, load_detoxify
from training.evaluation.judged import Judged, sample
from training.evaluation.tables import Table
from training.evaluation.targets import Results

log = logging.getLogger(__name__)

# Detoxify is slow, so every set but HateCheck is sampled.
SAMPLE = 1000

Flags = NDArray[np.bool_]
# Gives each of a peer's outputs by name, with its flags at the peer's usual threshold of 0.5.
Peer = Callable[[list[str]], dict[str, Flags]]


def installed_peers() -> Iterator[Peer]:
    if find_spec("profanity_check"):
        predict = import_module("profanity_check").predict
        yield lambda texts: {"alt-profanity-check": predict(texts).astype(bool)}
    if find_spec("torch") and find_spec("transformers"):
        try:
            yield _detoxify()
        except OSError:
            log.warning("Cannot download %s, so Detoxify is left out.", DETOXIFY)


def compare(results: Results, peers: list[Peer]) -> Table:
    sets = [results["hatecheck"]]
    sets += [
        Judged(sample(results[n].pairs, SAMPLE)) for n in ("dynahate", "davidson", "goemotions")
    ]
    everything = Judged.together(sets)
    systems = {"hatescreen": everything.reached()}
    for peer in peers:
        systems |= peer([row.text for row in everything.rows])

    rows = []
    for name, flags in systems.items():
        check, dynahate, davidson, everyday = np.split(
            flags, np.cumsum([len(judged.pairs) for judged in sets[:-1]])
        )
        right, hateful = check == sets[0].truth, sets[0].truth
        rows.append(
            [
                name,
                *(f"{part.mean():.1%}" for part in (right, right[hateful], right[~hateful])),
                f"{f1_score(sets[1].truth, dynahate, average='macro'):.2f}",
                f"{f1_score(sets[2].truth, davidson):.2f}",
                f"{everyday.mean():.1%}",
            ]
        )
    header = ["", "HateCheck", "Hateful", "Harmless", "Dynahate", "Davidson", "GoEmotions flagged"]
    return Table(
        f"Beside others (HateCheck whole, {SAMPLE:,} rows of each other set)", header, rows
    )


def _detoxify() -> Peer:
    detoxify = load_detoxify()

    def flags(texts: list[str]) -> dict[str, Flags]:
        ratings = detoxify(texts)
        return {
            f"Detoxify, {label}": np.array([rating[label] >= 0 for rating in ratings])
            for label in ("identity_hate", "toxic")
        }

    return flags
