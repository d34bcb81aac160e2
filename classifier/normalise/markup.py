"""Platform markup: keep what a reader sees, drop mentions and links."""

import re

from classifier.normalise.rewrite import Normalised

_CUSTOM_EMOJI = re.compile(r"<a?:(\w{1,32}):\d{1,20}>")
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_MASKED_LINK = re.compile(r"\[(?=[^\[\]]{0,500}+\]\(<?https?:)|\]\(<?https?:[^\s()]*+\)", re.I)
_LINK = re.compile(r"<?\b(?:https?://|www\.)[^\s<>]*+>?", re.I)
_DISCORD_MENTION = re.compile(r"<(?:@[!&]?|#|t:)\d{1,20}(?::[a-zA-Z])?>")
_HANDLE = re.compile(r"(?<![\w@])@\w++")
_FORMATTING = re.compile(r"\|\||~~|`+|(?<!\w)\*\*+(?=\w)|(?<=\w)\*\*+(?!\w)")


def strip_markup(draft: Normalised) -> None:
    draft.replace(_CUSTOM_EMOJI, lambda found: f" :{' '.join(_NAME_PART.findall(found[1]))}: ")
    draft.replace(_MASKED_LINK, "")
    draft.replace(_LINK, " ")
    draft.replace(_DISCORD_MENTION, " ")
    draft.replace(_HANDLE, " ")
    draft.replace(_FORMATTING, "")
