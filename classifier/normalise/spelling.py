"""Words respelt in place: leetspeak, masking stars and stretched letters."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import combinations

from classifier.normalise.english import BASIC, FREQUENT, english, rank
from classifier.normalise.glyphs import FROM_LEET, LEET, MASKS
from classifier.normalise.rewrite import Edit, Normalised
from classifier.normalise.vocabulary import LONGEST_WORD, Vocabulary

_SYMBOLS = re.escape(MASKS + "".join(glyph for glyph in LEET if not glyph.isdigit()))
_GLYPH = rf"(?:[^\W_]|[{_SYMBOLS}])"
_CONSONANT = "[b-df-hj-np-tv-z]"
# A letter in place of a vowel: "fvck", "shlt", "bxtch".
_STAND_INS = {"v": "u", "l": "i", "x": "*"}
_STAND_IN = re.compile(rf"(?<={_CONSONANT})[vlx](?={_CONSONANT})(?!y)", re.IGNORECASE)
_STRETCH = re.compile(r"([^\W\d_])\1\1+", re.IGNORECASE)
_STRETCHED_GLYPH = re.compile(r"([^*#%])\1\1+", re.IGNORECASE)
# It starts with a set of characters, which makes a search several times quicker.
_SIGN = re.compile(
    rf"[0-9{_SYMBOLS}Ivlx]"
    rf"(?:(?<![!Ivlx])|(?<=!)\w|(?<=[a-z]I)|(?<={_CONSONANT}[vlx]){_CONSONANT}(?<!y))"
)
_TRIPLE = re.compile(r"(\w)\1\1")
_TOKEN = re.compile(f"{_GLYPH}+")
_BETWEEN_LETTERS = re.compile(r"[^\W\d_][\W\d]+[^\W\d_]")
_SYMBOL_INSIDE = re.compile(r"(?<=[^\W\d_])\W+(?=[^\W\d_])")
_MODEL_NUMBER = re.compile(r"[A-Z]\d+|\d+(?:[kKmMsSpPxX]|am|pm|st|nd|rd|th)")
_MOST_STRETCHES = 12


class _Proof(IntEnum):
    """How well a token shows that it is a disguise, and so that its neighbours may be."""

    CHANCE = -1  # "15" is "is", and "b1den" a name, only in a sentence full of leetspeak.
    NONE = 0  # "1t"
    SOME = 1  # "4ll"
    FULL = 2  # "h4te"


def respell(draft: Normalised, vocabulary: Vocabulary) -> None:
    if not _may_be_respelt(draft.text):
        return
    draft.suspect = True
    known = english()
    read: list[tuple[Edit, _Proof]] = []
    for found in _TOKEN.finditer(draft.text):
        token = found[0]
        if token.lower() in known or (token.isalpha() and not _may_be_respelt(token)):
            continue
        reader = _remembered if len(token) <= LONGEST_WORD else _read_token
        if reading := reader(token, vocabulary):
            (start, end, word), proof = reading
            read.append(((found.start() + start, found.start() + end, word), proof))
    # Stretching is everyday chat, and no sign of leetspeak.
    total = sum(
        proof
        for (start, end, _), proof in read
        if proof > 0 and not draft.text[start:end].isalpha()
    )
    least = _Proof.CHANCE if total >= 4 else _Proof.NONE if total >= 2 else _Proof.FULL
    draft.apply(edit for edit, proof in read if proof >= least)


def shorten_stretches(draft: Normalised) -> None:
    """What is still stretched is no known word. A word of one letter ("www") is not stretched."""
    if _TRIPLE.search(draft.text):
        draft.replace(_STRETCH, lambda found: found[0] if _is_whole_word(found) else found[1] * 2)


def _may_be_respelt(text: str) -> bool:
    return bool(_SIGN.search(text) or _TRIPLE.search(text.lower()))


def _is_whole_word(found: re.Match[str]) -> bool:
    around = found.string[max(0, found.start() - 1) : found.end() + 1]
    return len(found[0]) == 3 and sum(map(str.isalpha, around)) == 3


def _read_token(token: str, vocabulary: Vocabulary) -> tuple[Edit, _Proof] | None:
    """Try the token whole, then without what may be punctuation at its ends."""
    end = len(token.rstrip("!"))
    trimmed = token[:end].lstrip("!#|+*").rstrip("!#|+*%")
    is_emphasis = token.startswith("*") and token[:end].endswith("*")
    if is_emphasis and trimmed.lower() in vocabulary:
        return None
    start = token.find(trimmed)
    spans = [(0, end), (start, start + len(trimmed))]
    for first, last in dict.fromkeys(spans[::-1] if is_emphasis else spans):
        if first < last and (reading := _read(token[first:last], vocabulary)):
            return (first, last, reading[0]), reading[1]
    return None


_remembered = lru_cache(maxsize=20_000)(_read_token)


def _read(token: str, vocabulary: Vocabulary) -> tuple[str, _Proof] | None:
    if token.lower() in vocabulary:
        return None
    if token.isalpha():
        word = _read_letters(token, vocabulary)
    elif any(mask in token for mask in MASKS):
        word = _read_masked(token, vocabulary)
    else:
        return _read_leet(token, vocabulary)
    return (word, _Proof.FULL) if word else None


def _read_letters(token: str, vocabulary: Vocabulary) -> str | None:
    if _STRETCH.search(token):
        return _read_stretched(token, vocabulary) if len(set(token.lower())) > 1 else None
    if len(token) < 4:
        return None
    return vocabulary.read_likely(_STAND_IN.sub(lambda found: _STAND_INS[found[0].lower()], token))


def _read_stretched(token: str, vocabulary: Vocabulary) -> str | None:
    """Each stretch was one letter or two."""
    # Text before each stretch, then its letter, and so on, ending in text.
    parts = _STRETCHED_GLYPH.split(token)
    stretches = range(1, len(parts), 2)
    if not 0 < len(stretches) <= _MOST_STRETCHES or sum(map(len, parts)) > LONGEST_WORD:
        return None
    spellings = (
        "".join(part * 2 if index in doubled else part for index, part in enumerate(parts))
        for count in range(3 if token.isalpha() else 2)
        for doubled in combinations(stretches, count)
    )
    words = [
        word
        for spelling in spellings
        if (word := spelling.lower() if spelling.isalpha() else vocabulary.read(spelling))
        and word in vocabulary
    ]

    def unlikeliness(word: str) -> tuple[bool, int]:
        # "toooo" is "too" though "to" is commoner.
        return word not in vocabulary.likely, -len(word) if rank(word) < 2 * BASIC else rank(word)

    return min(words, key=unlikeliness, default=None)


def _read_masked(token: str, vocabulary: Vocabulary) -> str | None:
    bare = token.replace("*", "")
    if len(token) < 3 or not any(map(str.isalpha, token)):
        return None
    if token.count("*") > 3 and len(bare) > 3 and (word := vocabulary.read_sought(bare)):
        return word  # The stars were emphasis, on several letters.
    stem = token.strip(MASKS)
    if stem != token:
        # One star beside a word is a footnote, a correction or a wildcard.
        if len(token) - len(stem) == 1 and (len(stem) < 3 or stem.lower() in vocabulary):
            return None
        inside = any(mask in stem for mask in MASKS)
        return vocabulary.read(token) if inside else vocabulary.read_likely(token)
    if len(token) == 3:  # As often a product as a word.
        word = vocabulary.read(token)
        return word if word and (word in vocabulary.sought or rank(word) < FREQUENT) else None
    return (
        vocabulary.read(token)
        or vocabulary.read_sought(bare)
        or _read_stretched(token, vocabulary)
        or _read_miscounted(token, vocabulary)
        or _read_compound(token, vocabulary)
    )


def _read_miscounted(token: str, vocabulary: Vocabulary) -> str | None:
    """Writers do not count their stars."""
    head, stars, tail = re.split(r"([*#%]+)", token, maxsplit=1)
    counts = (len(stars) - 1, len(stars) + 1) if len(stars) > 1 else ()
    return next(filter(None, (vocabulary.read_likely(head + "*" * n + tail) for n in counts)), None)


def _read_leet(token: str, vocabulary: Vocabulary) -> tuple[str, _Proof] | None:
    if token.isdigit() or _MODEL_NUMBER.fullmatch(token) or re.fullmatch(r"[$€£¥+][\d]+k?", token):
        word = vocabulary.read(token) if token.isalnum() else None
        return (word, _Proof.CHANCE) if word and rank(word) < BASIC else None
    word = (
        vocabulary.read(token)
        or _read_stretched(token, vocabulary)
        or vocabulary.read_likely(_SYMBOL_INSIDE.sub(lambda found: "*" * len(found[0]), token))
        or _read_compound(token, vocabulary)
    )
    letters = sum(map(str.isalpha, token))
    if not word:
        plain = token.lower().translate(FROM_LEET)
        if letters > 2 and not token.lower().startswith(vocabulary.opening(plain)):
            return plain, _Proof.FULL
        return (plain, _Proof.CHANCE) if letters > 1 else None
    is_numbered = _is_numbered(token, vocabulary)
    if word in vocabulary.sought:
        return word, _Proof.SOME if is_numbered and letters < 3 else _Proof.FULL
    if _BETWEEN_LETTERS.search(token) and (len(word) > 3 or rank(word) < FREQUENT):
        return word, _Proof.FULL
    if len(word) > 5 and not is_numbered and letters > 2:
        return word, _Proof.FULL if sum(map(str.isdigit, token)) > 1 else _Proof.SOME
    likely = letters > 1 and rank(word) < FREQUENT and not is_numbered
    return word, _Proof.SOME if likely else _Proof.NONE


def _is_numbered(token: str, vocabulary: Vocabulary) -> bool:
    """Like "win7" or "top5". A last 0 or 3 is more often a vowel."""
    stem = token.rstrip("0123456789").lower()
    return len(stem) > 2 and stem in vocabulary and token[-1] not in "03"


def _is_vague(half: str) -> bool:
    return half[0] in MASKS or half[-1] in MASKS or 2 * sum(map(half.count, MASKS)) > len(half)


def _read_compound(token: str, vocabulary: Vocabulary) -> str | None:
    """Two words run together, of which one is sought."""
    if len(token) > LONGEST_WORD or sum(map(str.isalpha, token)) < 3:
        return None
    for cut in range(len(token) - 3, 2, -1):
        left, right = token[:cut], token[cut:]
        # A half that is mostly stars could be anything.
        if any(not any(map(str.isalpha, half)) or _is_vague(half) for half in (left, right)):
            continue
        if (first := vocabulary.read_sought(left)) and (second := vocabulary.read(right)):
            return first + second
        if (second := vocabulary.read_sought(right)) and (first := vocabulary.read(left)):
            return first + second
    return None
