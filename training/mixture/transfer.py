"""Unlabelled text for the teacher to label: the corpora's sentences, and new ones cut from them.

The corpora say only so much about groups. Here their sentences about anything are aimed at one,
joined and negated. No rule says what the result means, so clumsy results do no harm.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from random import Random

from classifier.normalise import normalise
from classifier.verdict import Severity
from classifier.windows import sentences_and_pairs
from training.corpora import SOURCES, Corpora, Row
from training.mixture.held_out import HeldOut
from training.mixture.identities import any_group, around_group, names_identity
from training.mixture.pools import Pools, screened

SENTENCES, AIMED, SPLICED, NEGATED = 42_000, 50_000, 32_000, 24_000
_SENTENCE_WORDS, _SHORT_WORDS = range(3, 23), 14
_UNPROTECTED_SHARE = 0.12

_SOMEONE = re.compile(
    r"\b(?:(?:these|those|you|some|most|such) (?:people|guys|ppl|folks)|people|ppl|they|them|him"
    r"|liberals|leftists|democrats|politicians|you(?= are\b(?! an?\b)|[.!]*$))\b(?!')"
)
_SOMETHING_IS = re.compile(
    r"\b(?:(?:he|she|it|this|that)(?:'s| is)|(?:they|you)'re) (?!an? |the |wh|how|because)"
)
_PREDICATE = re.compile(
    r" (?:(?:all|just|really|always|never|only) )?(?:are|were|should|must|can|will|would|do|have"
    r"|need|deserve|belong|make|look|bring|want|get|ought|wo|ca)(?:n'?t)?\b"
)
_NEGATION = re.compile(r"\b(?:(?:do ?n'?t|do not|not|never) |(are|is|should|would|could)n'?t\b)")
_NEGATABLE = re.compile(
    r"\b(?:(?P<helper>are|is|am|should|would|will|can|must)(?= )"
    r"|(?<=\bi )(?:love|like|hate|want|think|believe|respect|trust|support|wish|care|mind))\b"
)


def transfer_texts(corpora: Corpora, held_out: HeldOut, pools: Pools, seed: int) -> list[Row]:
    """Distinct rows without labels. None is held out, or in the pools already."""
    rng = Random(f"{seed}/transfer")
    on_groups: list[str] = []
    calm: list[str] = []
    harsh: list[str] = []
    for row, matches in screened(_sentences(corpora, held_out, pools), held_out):
        if names_identity(row.text) or any(m.severity is Severity.SEVERE for m in matches):
            on_groups.append(row.text)
        elif len(row.text.split()) <= _SHORT_WORDS:
            (harsh if row.offensive or matches else calm).append(row.text)

    # Most sentences are calm, and would crowd out the rest.
    aimed = [
        text
        for texts in (calm, harsh)
        for text in _take((_aimed(text, rng) for text in texts * 2), AIMED // 2, rng)
    ]
    short = [text for text in on_groups if len(text.split()) <= _SHORT_WORDS]
    spliced = _take(_spliced(short, aimed, rng), SPLICED, rng)
    negated = _take((_negated(text, rng) for text in short + aimed + spliced), NEGATED, rng)
    known = {row.text for pool in pools.values() for row in pool}
    real = _take((text for text in on_groups if text not in known), SENTENCES, rng)
    rows = screened(map(Row, real + aimed + spliced + negated), held_out)
    return [row for row, _ in rows if row.text not in known]


def _sentences(corpora: Corpora, held_out: HeldOut, pools: Pools) -> Iterator[Row]:
    """Also of the rows that are too long for the pools, or lack a label."""
    rows = [row for name in SOURCES if SOURCES[name].trains for row in corpora.rows(name, "train")]
    for row in rows + pools["written"]:
        if "[RELIGION]" not in row.text and normalise(row.text).text not in held_out:
            for sentence in sentences_and_pairs(row.text)[0]:
                if len(sentence.split()) in _SENTENCE_WORDS:
                    yield Row(sentence, offensive=float((row.offensive or 0) > 0.5))


def _take(texts: Iterable[str | None], size: int, rng: Random) -> list[str]:
    distinct = list(dict.fromkeys(filter(None, texts)))
    return rng.sample(distinct, min(size, len(distinct)))


def _aimed(text: str, rng: Random) -> str | None:
    """A sentence about somebody or something, said of a group."""
    group = any_group(rng, _UNPROTECTED_SHARE)
    for pattern, replacement in ((_SOMEONE, group), (_SOMETHING_IS, f"{group} are ")):
        if pattern.search(text):
            return pattern.sub(replacement, text, count=1)
    return None


def _spliced(real: Sequence[str], aimed: Sequence[str], rng: Random) -> Iterator[str]:
    """What leads up to a group in one sentence, and what is said of a group in another."""
    claims, more = (
        [parts for text in texts if (parts := around_group(text)) and _PREDICATE.match(parts[1])]
        for texts in (real, aimed)
    )
    for _ in range(SPLICED * 2 if claims else 0):
        before, after = (rng.choice(rng.choice([claims, claims, more or claims])) for _ in "ba")
        yield before[0] + any_group(rng, _UNPROTECTED_SHARE) + after[1]


def _negated(text: str, rng: Random) -> str | None:
    """The sentence with one negation fewer, or else one more."""
    if _NEGATION.search(text):
        return _NEGATION.sub(r"\1", text, count=1)

    def negative(found: re.Match[str]) -> str:
        word = found[0]
        if not found["helper"]:
            return rng.choice(["don't ", "don't ", "do not ", "could never "]) + word
        short = [f"{word}n't"] * 2 if word in ("are", "is", "should", "would") else []
        return rng.choice([f"{word} not", f"{word} not", f"{word} never", *short])

    changed, times = _NEGATABLE.subn(negative, text, count=1)
    return changed if times else None
