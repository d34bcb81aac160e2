"""Letters of other scripts that pass for Latin ones. Real words in those scripts are left."""

import re

from classifier.normalise.glyphs import readings
from classifier.normalise.rewrite import Edit, Normalised
from classifier.normalise.vocabulary import LONGEST_WORD, Vocabulary

# Scripts that are written without spaces, in which a Latin word may sit as it is.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[^\W_{UNSPACED}]+(?:[*@$][^\W_{UNSPACED}]+)*")
_ONE_ALPHABET = re.compile("[а-яёіїєґ]+|[ά-ώ]+|[ա-ֆ]+|[\u0590-\u0dff]+", re.IGNORECASE)
_LATIN_LETTER = re.compile("[a-zA-Z]")


def fold_lookalikes(draft: Normalised, vocabulary: Vocabulary) -> None:
    latin = native = 0
    mixed: list[Edit] = []  # No language spells a word from two alphabets.
    unread: list[Edit] = []  # Mixed too, but not into a known word.
    whole: list[Edit] = []  # In one alphabet, yet like an English word: "сор" is real Russian.
    for found in _WORD.finditer(draft.text):
        word = found[0]
        if word.isascii():
            latin += 1
            continue
        draft.suspect = True
        reading = vocabulary.read(word) if len(word) <= LONGEST_WORD else None
        if _ONE_ALPHABET.fullmatch(word):
            if reading or (len(word) == 1 and (reading := readings(word)[:1])):
                whole.append((*found.span(), reading))
            else:
                native += 1
        elif reading:
            mixed.append((*found.span(), reading))
        elif _LATIN_LETTER.search(word) and (letters := _letter_by_letter(word)):
            unread.append((*found.span(), letters))
        else:
            native += 1
    if len(mixed) + len(unread) > native:
        draft.apply(sorted(mixed + unread + whole))
    elif latin > native:
        draft.apply(sorted(mixed + unread + [e for e in whole if e[2] in vocabulary.sought]))
    else:
        draft.apply(edit for edit in mixed if edit[2] in vocabulary.sought)


def _letter_by_letter(word: str) -> str | None:
    letters = [letter if letter.isascii() else readings(letter)[:1] for letter in word]
    return "".join(letters) if all(letters) else None
