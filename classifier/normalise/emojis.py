"""Emoji become their names between colons, so that the model reads their meaning."""

import re
from collections.abc import Iterator
from functools import cache

from anyascii import anyascii

from classifier.normalise.rewrite import Edit, Normalised
from classifier.normalise.vocabulary import Vocabulary

_INDICATOR = "[\U0001f1e6-\U0001f1ff]"
_INDICATORS = re.compile(f"{_INDICATOR}+")
_BUTTON = "[🅰🅱🅾🅿ℹⓂ]\ufe0f?"
_LETTER = "[a-zA-Z\U0001f130-\U0001f189]"
_BUTTON_IN_WORD = re.compile(f"(?<={_LETTER}){_BUTTON}(?:{_BUTTON})*|{_BUTTON}(?={_LETTER})")
_MODIFIER = "[\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
_PICTURE = "[\u203c\u2049\u2139\u2194-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]"
_SEQUENCE = re.compile(
    f"{_INDICATOR}{{2}}|{_PICTURE}{_MODIFIER}*+(?:\u200d{_PICTURE}{_MODIFIER}*+){{0,3}}+"
)
_BETWEEN_LETTERS = re.compile(rf"\b[a-zA-Z]({_PICTURE}{_MODIFIER}?)[a-zA-Z](?:\1[a-zA-Z])++\b")
_SKIN_TONE = re.compile(r" (?:medium )?(?:light|medium|dark) skin tone")
_PERSON = re.compile(
    r"(?:old |older )?(?:man|woman|person|boy|girl|child|baby)\b(?! (?!wear)\w+ing)"
)
# A name is several tokens, so a wall of emoji would cost more than any text. After this many, only
# those that the text has not yet used are named.
_ALL_NAMED = 100


def name_emoji(draft: Normalised, vocabulary: Vocabulary) -> None:
    if _SEQUENCE.search(draft.text):
        draft.apply(_spelling_indicators(draft.text, vocabulary))
        draft.replace(_BUTTON_IN_WORD, lambda found: anyascii(found[0]))
        draft.replace(_BETWEEN_LETTERS, lambda found: found[0].replace(found[1], " "))
        draft.apply(_names(draft.text))


def _spelling_indicators(text: str, vocabulary: Vocabulary) -> Iterator[Edit]:
    """Regional indicators that spell words, as opposed to those that pair up into flags."""
    runs = list(_INDICATORS.finditer(text))
    spelling = [run for run in runs if not _are_flags(run[0], vocabulary)]
    # In a spelt-out sentence, "is" is not the flag of Iceland.
    for run in runs if 3 * len(spelling) > len(runs) else spelling:
        yield run.start(), run.end(), anyascii(run[0])


def _are_flags(run: str, vocabulary: Vocabulary) -> bool:
    pairs = (run[start : start + 2] for start in range(0, len(run), 2))
    return all(len(pair) == 2 and pair in _table() for pair in pairs) and (
        len(run) == 2 or anyascii(run).lower() not in vocabulary.sought
    )


def _names(text: str) -> Iterator[Edit]:
    """Name each emoji, once however often it is repeated in a row."""
    previous, previous_end = "", 0
    named: set[str] = set()
    for count, found in enumerate(_SEQUENCE.finditer(text)):
        label = _table().get(found[0]) or _table().get(found[0][0])
        if label:
            name = _in_words(label)
            repeat = name == previous and not text[previous_end : found.start()].strip()
            words = " " if count >= _ALL_NAMED and name in named else f" :{name}: "
            yield found.start(), found.end(), "" if repeat else words
            named.add(name)
            previous, previous_end = name, found.end()


@cache
def _table() -> dict[str, str]:
    from emoji import EMOJI_DATA  # Slow to import, and most messages hold no emoji.

    return {sequence: entry["en"] for sequence, entry in EMOJI_DATA.items()}


@cache
def _in_words(label: str) -> str:
    name = " ".join(re.findall("[a-z0-9]+", anyascii(label).lower()))
    # On a hand or a gesture, skin tone tells of the author, and must not sway a score.
    return name if _PERSON.match(name) else _SKIN_TONE.sub("", name)
