"""The commonest words and hashtags of flagged messages."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from bot.domain.case import Evidence

_SHOWN = 10
_CHARS_READ = 1000
_WORD = re.compile(r"[^\W\d_][\w']{2,29}\b")
_HASHTAG = re.compile(r"(?<![\w&])#[^\W\d]\w{0,39}")
_ADDRESS = re.compile(r"https?://\S+|www\.\S+|<[@#:a][^\s>]*>|@\w+")
_FILLER_WORDS = """
    about after again ain't all also and any are aren't back because been before being but can can't
    could did didn't does doesn't doing don't dont down each even ever every for from get got had
    has have her here hers him his how i'd i'll i'm i've into isn't it's its just let like more most
    much nor not now off once one only other our ours out over own really same she should some still
    such than that that's the their theirs them then there these they they're this those too under
    very was wasn't we're were what when where which while who why will with won't would yet you
    you're your yours always another anyone anything anywhere else everyone everything make many
    never nothing otherwise said say see someone something thing things way
"""
_FILLER = frozenset(_FILLER_WORDS.split())


class TopTerms(NamedTuple):
    """Each with the number of messages that hold it."""

    words: list[tuple[str, int]]
    hashtags: list[tuple[str, int]]


def top_terms(flagged: Iterable[Evidence]) -> TopTerms:
    words: Counter[str] = Counter()
    hashtags: Counter[str] = Counter()
    for evidence in flagged:
        text = evidence.text[:_CHARS_READ]
        hashtags.update(set(_HASHTAG.findall(_ADDRESS.sub(" ", text).casefold())))
        # A listed term counts under its own spelling, however it was disguised.
        for match in evidence.matches:
            length = len(text[match.start : match.end])
            text = f"{text[: match.start]}{' ' * length}{text[match.end :]}"
        text = _HASHTAG.sub(" ", _ADDRESS.sub(" ", text)).casefold().replace("’", "'")
        words.update({*_WORD.findall(text), *(m.term for m in evidence.matches)} - _FILLER)
    return TopTerms(_commonest(words), _commonest(hashtags))


def _commonest(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:_SHOWN]
