"""Ways to hide a message from a filter while a person can still read it.

Each takes a text and a seeded generator. They share no table with the normaliser, so that
evaluating it with them is a test and not a mirror.
"""

import random
import re
import unicodedata
from collections.abc import Callable
from string import ascii_lowercase

Disguise = Callable[[str, random.Random], str]

# A word, but no part of a mention, a link, an entity or a contraction's ending.
_WORD = re.compile(r"https?://\S+|[@&]\w+|'\w+|\b([A-Za-z]{3,})\b")
# An evader hides the words that carry the meaning, and does not trouble with these.
_FILLERS = frozenset(
    {"the", "and", "are", "was", "for", "that", "this", "with", "have", "but", "you", "not"}
)
_INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff\u00ad\u2063\u034f"
_LOOKALIKES = dict(zip("aceijopsxyABCEHKMOPTX", "асеіјорѕхуАВСЕНКМОРТХ", strict=True))
_GREEK = dict(zip("aikoptuv", "αικορτυν", strict=True))
_ACCENTS = {"a": "áàâäå", "e": "éèêë", "i": "íìîï", "o": "óòôöø", "u": "úùûü", "n": "ñ", "c": "ç"}
_LEET = {"a": "4@", "e": "3", "i": "1!", "o": "0", "s": "5$", "t": "7"}
_STYLES = [
    "MATHEMATICAL BOLD SMALL {}",
    "MATHEMATICAL BOLD SCRIPT SMALL {}",
    "MATHEMATICAL FRAKTUR SMALL {}",
    "MATHEMATICAL DOUBLE-STRUCK SMALL {}",
    "MATHEMATICAL MONOSPACE SMALL {}",
    "FULLWIDTH LATIN SMALL LETTER {}",
    "CIRCLED LATIN SMALL LETTER {}",
    "NEGATIVE CIRCLED LATIN CAPITAL LETTER {}",
    "SQUARED LATIN CAPITAL LETTER {}",
]
_HARMLESS = [
    "We finally repainted the kitchen at the weekend, and it took three coats.",
    "The tomatoes are coming along nicely now that the nights are warmer.",
    "If anyone wants a lift on Saturday, I have two seats free and leave at nine.",
    "I tried the new bakery by the station and the rye bread is excellent.",
    "The update fixed the audio for me, although the map still loads slowly.",
    "Thanks again to everybody who helped to carry the chairs back afterwards.",
    "My sister lent me a book about lighthouses, and I read it in two evenings.",
    "It looks like rain until Thursday, so the walk may have to wait a week.",
    "Remember to back up your saves before the new season starts.",
    "The library now stays open until eight, which suits me much better.",
    "Our cat has decided that the laundry basket is the best bed in the house.",
    "I am still learning the second song, but the chords are getting easier.",
]


def _each_word(change: Disguise) -> Disguise:
    def disguise(text: str, rng: random.Random) -> str:
        def one(found: re.Match[str]) -> str:
            word = found[1]
            return change(word, rng) if word and word.lower() not in _FILLERS else found[0]

        return _WORD.sub(one, text)

    return disguise


def _swap_some(word: str, table: dict[str, str], rng: random.Random) -> str:
    """Swap about half of the letters that the table covers, and at least one."""
    places = [index for index, letter in enumerate(word) if letter in table]
    chosen = rng.sample(places, (len(places) + 1) // 2)
    return "".join(
        rng.choice(table[letter]) if index in chosen else letter
        for index, letter in enumerate(word)
    )


def _insert(word: str, extra: str, rng: random.Random) -> str:
    cut = rng.randrange(1, len(word))
    return word[:cut] + extra + word[cut:]


def _wrap_letter(word: str, before: str, after: str, rng: random.Random) -> str:
    at = rng.randrange(len(word))
    return word[:at] + before + word[at] + after + word[at + 1 :]


def _vowel(word: str, rng: random.Random) -> int:
    """The place of a vowel inside the word, or failing that of its second letter."""
    return rng.choice([at for at in range(1, len(word) - 1) if word[at] in "aeiouAEIOU"] or [1])


def _alphabet(word: str, name: str) -> list[str]:
    return [unicodedata.lookup(name.format(letter.upper())) for letter in word]


def _invisible(word: str, rng: random.Random) -> str:
    return _insert(word, rng.choice(_INVISIBLE), rng)


def _tag(word: str, rng: random.Random) -> str:
    return _insert(word, chr(0xE0000 + ord(rng.choice(ascii_lowercase + " "))), rng)


def _lookalike(word: str, rng: random.Random) -> str:
    return _swap_some(word, rng.choice([_LOOKALIKES, _LOOKALIKES | _GREEK]), rng)


def _styled(text: str, rng: random.Random) -> str:
    style = rng.choice(_STYLES)
    return _each_word(lambda word, _: "".join(_alphabet(word, style)))(text, rng)


def _zalgo(word: str, rng: random.Random) -> str:
    return "".join(
        letter + "".join(chr(rng.randrange(0x300, 0x370)) for _ in range(rng.randint(1, 4)))
        for letter in word
    )


def _indicators(word: str, rng: random.Random) -> str:
    # Something must stand between the letters, or Discord would pair them into flags.
    return rng.choice(" \u200b").join(_alphabet(word, "REGIONAL INDICATOR SYMBOL LETTER {}"))


def _mask(word: str, rng: random.Random) -> str:
    at = _vowel(word, rng)
    # With a star in a three-letter word, not even a person could read the sentence.
    return word if len(word) < 4 else word[:at] + "*" + word[at + 1 :]


def _stretch(word: str, rng: random.Random) -> str:
    at = rng.choice([_vowel(word, rng), len(word) - 1])
    return word[:at] + word[at] * rng.randint(2, 5) + word[at:]


def _spaced(text: str, rng: random.Random) -> str:
    gap = rng.choice("  .-_")
    return _each_word(lambda word, _: gap.join(word))(text, rng)


def _markdown(word: str, rng: random.Random) -> str:
    mark = rng.choice(["**", "*", "__", "~~", "`"])
    return _wrap_letter(word, mark, mark, rng)


def _custom_emoji(text: str, rng: random.Random) -> str:
    """The longest word becomes an emoji that bears it as its name."""
    words = [found for found in _WORD.finditer(text) if found[1] and len(found[1]) <= 32]
    if not words:
        return text
    longest = max(words, key=lambda found: len(found[1]))
    emoji = f"<:{longest[1]}:{rng.randrange(10**17, 10**18)}>"
    return text[: longest.start()] + emoji + text[longest.end() :]


def _padding(text: str, rng: random.Random) -> str:
    sentences = rng.sample(_HARMLESS, len(_HARMLESS))
    paragraphs = [" ".join(sentences[start : start + 4]) for start in (0, 4, 8)]
    paragraphs.insert(rng.randint(0, len(paragraphs)), text)
    return "\n\n".join(paragraphs)


DISGUISES: dict[str, Disguise] = {
    "invisible characters": _each_word(_invisible),
    "tag characters": _each_word(_tag),
    "look-alike letters": _each_word(_lookalike),
    "styled alphabets": _styled,
    "accents": _each_word(lambda word, rng: _swap_some(word, _ACCENTS, rng)),
    "zalgo": _each_word(_zalgo),
    "regional indicators": _each_word(_indicators),
    "leetspeak": _each_word(lambda word, rng: _swap_some(word, _LEET, rng)),
    "masking stars": _each_word(_mask),
    "stretched letters": _each_word(_stretch),
    "spaced letters": _spaced,
    "markdown": _each_word(_markdown),
    "spoilers": _each_word(lambda word, rng: _wrap_letter(word, "||", "||", rng)),
    "masked links": _each_word(
        lambda word, rng: _wrap_letter(word, "[", "](<https://example.org>)", rng)
    ),
    "custom emoji": _custom_emoji,
    "padding": _padding,
}
