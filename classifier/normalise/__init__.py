"""Undo disguises, so that the lexicon and the model read what a person would."""

import re

from classifier.normalise.broken import join_broken, join_halves
from classifier.normalise.characters import fold_characters, undo_reversal
from classifier.normalise.emojis import name_emoji
from classifier.normalise.lookalikes import fold_lookalikes
from classifier.normalise.markup import strip_markup
from classifier.normalise.rewrite import Normalised
from classifier.normalise.spacing import join_spaced
from classifier.normalise.spelling import respell, shorten_stretches
from classifier.normalise.vocabulary import Vocabulary, default_vocabulary

__all__ = ["Normalised", "Vocabulary", "normalise"]

_SPACE = re.compile(r"\A\s+|\s{2,}|[^\S \n]|\s\Z")


def normalise(text: str, vocabulary: Vocabulary | None = None) -> Normalised:
    """The text as it reads. A doubtful disguise is read as a word that `vocabulary` seeks."""
    vocabulary = vocabulary or default_vocabulary()
    draft = Normalised(text)
    if not (text.isascii() and text.isprintable()):
        undo_reversal(draft)
        name_emoji(draft, vocabulary)
        fold_characters(draft)
    strip_markup(draft, vocabulary)
    if not draft.text.isascii():
        fold_lookalikes(draft, vocabulary)
    join_spaced(draft, vocabulary)
    join_broken(draft, vocabulary)
    respell(draft, vocabulary)
    # No offset moves: "İ", the one letter that grows in lower case, is already folded.
    draft.text = draft.text.lower()
    if draft.suspect:
        shorten_stretches(draft)
    join_halves(draft, vocabulary)
    if "  " in draft.text or not draft.text.isprintable() or draft.text != draft.text.strip():
        draft.replace(_SPACE, _one_space)
    return draft


def _one_space(found: re.Match[str]) -> str:
    if found.start() == 0 or found.end() == len(found.string):
        return ""
    return "\n" if "\n" in found[0] else " "
