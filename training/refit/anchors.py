"""Texts that hold a refit in place, made from the written training text.

None is in the regression set, which would then pass a model that had merely learnt it.
"""

import re
from functools import cache
from random import Random

from training.mixture import written

_ANCHORS, _MENTIONS = 1000, 60
_NEGATION = re.compile(r" not\b| never\b|(?<=\bare)n't|(?<=\bis)n't|(?<=\bshould)n't|(?<=\bdo)n't")
_GROUP = re.compile(
    r"\b(?:(?:black|white|asian|gay|trans|deaf|disabled|autistic|jewish) (?:people|folks?|women)|"
    r"muslims|jews|hindus|sikhs|christians|lesbians|gays|immigrants|refugees|women)\b",
    re.IGNORECASE,
)


@cache
def anchor_texts() -> list[str]:
    """Their scores must stay as they are, so they need no labels."""
    rows = written.harmless_rows()
    harmless = [row.text for row in Random(0).sample(rows, _ANCHORS)]
    # A denial without its "not" is the hateful claim, so recall is held too.
    denials = (row.text for row in rows if row.kind == "negation")
    return harmless + [_NEGATION.sub("", text) for text in denials if _NEGATION.search(text)]


def harmless_mentions(word: str) -> list[str]:
    """Friendly talk with `word` in place of a group, or the word alone would come to mean hate."""
    talk = (row.text for row in written.harmless_rows() if row.kind == "identity_talk")
    return [_GROUP.sub(word, text, count=1) for text in talk if _GROUP.search(text)][:_MENTIONS]
