"""Which letters a character can stand for."""

import unicodedata
from functools import lru_cache

from anyascii import anyascii

# The likeliest reading comes first.
LEET = {
    "0": "o", "1": "il", "2": "z", "3": "e", "4": "a", "5": "s", "6": "gb", "7": "t", "8": "b",
    "9": "g", "@": "a", "$": "s", "!": "il", "|": "il", "+": "t", "€": "e", "£": "el", "¢": "c",
    "¡": "i", "§": "s", "¥": "y", "©": "c",
}  # fmt: skip
FROM_LEET = str.maketrans({glyph: letters[0] for glyph, letters in LEET.items()})
MASKS = "*#%"
# Too loose a likeness for Unicode's table, but usual in mock Cyrillic and mock Greek.
_LOOSE = {
    "д": "a", "ь": "b", "ъ": "b", "є": "e", "э": "e", "з": "e", "и": "nu", "п": "n", "я": "r",
    "ц": "u", "ш": "w", "щ": "w", "β": "b", "ε": "e", "η": "n", "π": "n", "μ": "u", "ω": "w",
    "ς": "c", "λ": "a", "δ": "a", "σ": "oe", "к": "k", "κ": "k",
}  # fmt: skip


def is_latin(character: str) -> bool:
    return unicodedata.name(character, "").startswith("LATIN")


@lru_cache(maxsize=8192)
def readings(character: str) -> str:
    """The lower-case ASCII letters that a character looks like, the likeliest first."""
    if character in LEET:
        return LEET[character]
    if character.isascii():
        return "il" if character == "I" else character.lower() * character.isalpha()
    bare = unicodedata.normalize("NFD", character)[0]
    alike = _confusables(bare) * bare.isupper() + _LOOSE.get(bare.lower(), "")
    alike += _confusables(bare) + _confusables(bare.swapcase())
    # Unicode's table files every upright stroke under "l".
    return "".join(dict.fromkeys(alike.replace("l", "il")))


def _confusables(character: str) -> str:
    # Slow to import, and only other scripts need it.
    from confusable_homoglyphs.confusables import (  # type: ignore[import-untyped,unused-ignore]
        confusables_data,
    )

    twins = (twin["c"] for twin in confusables_data.get(character, ()))
    plain = (anyascii(twin[0]).lower() for twin in twins if is_latin(twin[0]))
    return "".join(letter for letter in plain if len(letter) == 1 and letter.isalpha())
