"""The texts that nothing may be trained on."""

import re

from classifier.normalise import normalise
from training.corpora import SOURCES, Corpora
from training.mixture import written


class HeldOut:
    """Every dev, test and evaluation text, however it is spaced and punctuated."""

    def __init__(self, corpora: Corpora) -> None:
        rows = [*written.regression_rows(), *written.language_rows()]
        for name in SOURCES:
            rows += corpora.rows(name, "dev") + corpora.rows(name, "test")
        # So that a text with no letters is kept out too.
        self._fingerprints = {"", *(fingerprint(normalise(row.text).text) for row in rows)}

    def __contains__(self, normalised: str) -> bool:
        return fingerprint(normalised) in self._fingerprints


def fingerprint(normalised: str) -> str:
    """Equal for texts that differ only in spacing and punctuation."""
    return re.sub(r"[\W_]+", "", normalised)
