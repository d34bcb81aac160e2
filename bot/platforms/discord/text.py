"""Members' text, made safe to show: it cannot ping, link, format or leave its quote."""

import io
import re
from datetime import datetime

import discord

_MARKUP = re.compile(r"[\\*_~|`\[<]|^\s*[>#-]", re.MULTILINE)
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_UNSEEN = "\u200b"
DESCRIPTION_LIMIT = 4096
FIELD_LIMIT = 1024


def inert(text: str, *, keep_lines: bool = False) -> str:
    """At most twice as long as `text`."""
    text = _DIRECTION_MARKS.sub("", text.encode(errors="replace").decode())
    if not keep_lines:
        text = " ".join(text.split())
    text = _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", text)
    return discord.utils.escape_mentions(text).replace("://", f":{_UNSEEN}//")


def spoiler(text: str, limit: int, around: int = 0) -> str:
    """Up to `limit` characters near the offset `around`, hidden until clicked."""
    start = max(0, min(around - limit // 3, len(text) - limit))
    cut = ("…" if start else "") + text[start : start + limit]
    cut += "…" if start + limit < len(text) else ""
    # Discord ends a spoiler at the first two bars, escaped or not.
    return f"||{inert(cut)}{_UNSEEN}||"


def length(text: str) -> int:
    """The longer of the ways that Discord counts."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def lines_within(lines: list[str], limit: int = FIELD_LIMIT) -> str:
    """As many whole lines as fit. Cutting inside one could leave its spoiler open."""
    kept = list(lines)
    while kept and length("\n".join(kept)) > limit - 20:
        kept.pop()
    if len(kept) < len(lines):
        kept.append(f"… and {len(lines) - len(kept)} more")
    return "\n".join(kept)


def text_file(text: str, name: str) -> discord.File:
    return discord.File(io.BytesIO(text.encode(errors="replace")), name)


def ago(moment: datetime) -> str:
    return discord.utils.format_dt(moment, "R")
