"""Platform markup: keep what a reader sees, drop mentions and links."""

import re

from classifier.normalise.english import FREQUENT, rank
from classifier.normalise.rewrite import Normalised
from classifier.normalise.vocabulary import Vocabulary

_SIGN_OF_MARKUP = re.compile(r"[<@/\\|~`*_.](?:(?<![_.])|(?<=__)|(?<=[wW]{3}\.))")
_CUSTOM_EMOJI = re.compile(r"<a?:(\w{1,32}):\d{1,20}>")
_NAME_PART = re.compile(r"[A-Z]?[a-z]+(?:\d[a-z]+)*|[A-Z]+(?![a-z])")
_DISCORD_MENTION = re.compile(r"<(?:@[!&]?|#|t:)\d{1,20}(?::[a-zA-Z])?>")
_TARGET = r"""\]\(<?https?://[^\s()\[]*+(?: "[^"\n]{0,200}+")?\)"""
_MASKED_LINK = re.compile(rf"\[(?=[^\[\]]*+{_TARGET})|{_TARGET}", re.IGNORECASE)
_LINK = re.compile(
    r"""
    <? (?: \b https?://
         | \b www \. (?= [\w-]++ \. )
         | (?<! [\w.-] ) (?: [\w-]++ \. ){1,3} (?: com|org|net|gg|io|tv|be|co|ly|me ) /
       ) [^\s<>|"]*+ >?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_HANDLE = re.compile(r"(?<![\w@$])(?<!\w[*!])@(\w++)(?![@$]|[*!|]++\w)")
_ESCAPE = re.compile(r"\\(?=[*_~|`])")
_SPOILER = re.compile(r"\|\|")
_FORMATTING = re.compile(r"~~|`+")
_EMPHASIS_IN_WORD = re.compile(r"(?<![\w*])([^\W_]*+)(\*{1,3}+|__)([^\W_]++)\2([^\W_]*+)(?![\w*])")
# Stars that open before one word and close after another. Any others may be masks.
_BOLD = re.compile(r"(?<![\w*])(\*{2,3}+)[^\s*](?:[^*]|(?<=\w)\*++(?=\w)){0,400}?(\1)(?![\w*])")


def strip_markup(draft: Normalised, vocabulary: Vocabulary) -> None:
    if not _SIGN_OF_MARKUP.search(draft.text):
        return
    draft.suspect = True
    draft.replace(_CUSTOM_EMOJI, lambda found: f" :{' '.join(_NAME_PART.findall(found[1]))}: ")
    draft.replace(_DISCORD_MENTION, " ")
    draft.replace(_MASKED_LINK, "")
    draft.replace(_LINK, " ")
    draft.replace(_ESCAPE, "")
    if draft.text.count("||") > 1:
        draft.replace(_SPOILER, "")
    draft.replace(_FORMATTING, "")
    draft.replace(_EMPHASIS_IN_WORD, lambda found: _without_emphasis(found, vocabulary))
    if "**" in draft.text:
        bold = _BOLD.finditer(draft.text)
        draft.apply((*found.span(side), "") for found in bold for side in (1, 2))
    if "@" in draft.text:
        draft.replace(_HANDLE, lambda found: _word_in_handle(found, vocabulary))


def _without_emphasis(found: re.Match[str], vocabulary: Vocabulary) -> str:
    before, mark, inside, after = found.groups()
    word = before + inside + after
    is_word = mark == "__" or (len(word) > 2 and word.lower() in vocabulary)
    return word if (before or after) and is_word else found[0]


def _word_in_handle(found: re.Match[str], vocabulary: Vocabulary) -> str:
    """An at sign before a word must not hide it, whether or not it stands for an "a"."""
    if word := vocabulary.read_sought(found[1]):
        return f" {word}"
    word = vocabulary.read(found[0])
    if word and (
        word in vocabulary.sought or (rank(word) < 3 * FREQUENT and not found[1].isdigit())
    ):
        return word
    return " "
