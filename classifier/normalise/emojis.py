"""Emoji become their names between colons, so that the model reads their meaning."""

import re
from collections.abc import Iterator
from functools import cache

from anyascii import anyascii

from classifier.normalise.rewrite import Edit

_MODIFIER = "[\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
_PICTURE = "[\u203c\u2049\u2139\u2194-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]"
_SEQUENCE = re.compile(
    f"[\U0001f1e6-\U0001f1ff]{{2}}|{_PICTURE}{_MODIFIER}*+(?:\u200d{_PICTURE}{_MODIFIER}*+)*+"
)
_SKIN_TONE = re.compile(r" (?:medium )?(?:light|medium|dark) skin tone")
_PERSON = re.compile(
    r"(?:old |older )?(?:man|woman|person|boy|girl|child|baby)\b(?! (?!wear)\w+ing)"
)


def name_emoji(text: str) -> Iterator[Edit]:
    """Name each emoji, once however often it is repeated in a row."""
    previous, previous_end = "", 0
    for found in _SEQUENCE.finditer(text):
        name = emoji_name(found[0])
        if name:
            repeat = name == previous and not text[previous_end : found.start()].strip()
            yield found.start(), found.end(), "" if repeat else f" :{name}: "
            previous, previous_end = name, found.end()


def emoji_name(sequence: str) -> str:
    """The emoji's name in plain words, or nothing if it is no emoji."""
    table = _table()
    label = table.get(sequence) or table.get(sequence[0])
    return _in_words(label) if label else ""


@cache
def _table() -> dict[str, str]:
    from emoji import EMOJI_DATA  # Slow to import, and most messages hold no emoji.

    return {sequence: entry["en"] for sequence, entry in EMOJI_DATA.items()}


@cache
def _in_words(label: str) -> str:
    name = " ".join(re.findall("[a-z0-9]+", anyascii(label).lower()))
    # On a hand or a gesture, skin tone tells of the author, and must not sway a score.
    return name if _PERSON.match(name) else _SKIN_TONE.sub("", name)
