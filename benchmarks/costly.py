"""The costliest messages that Discord allows: full text, full embeds and a text file."""

import string
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from bot.platforms.discord.reading import MAX_FILE_BYTES
from tests.fakes.discord import File

CONTENT_CHARS = 4000
# Discord allows 6,000 in all of a message's embeds.
EMBEDS, EMBED_CHARS = 10, 600

_MARKS = [chr(code) for code in range(0x300, 0x36F)]
_EMOJI = [chr(code) for code in range(0x1F400, 0x1F640)]

# Each gives the next piece of a text. They are random, so that no two windows are the same.
Piece = Callable[[Random], str]


def kinds(hateful: Sequence[str]) -> dict[str, Piece]:
    letters = string.ascii_lowercase
    return {
        "Combining marks": lambda draw: draw.choice(letters) + "".join(draw.sample(_MARKS, 3)),
        "Spaced letters": lambda draw: draw.choice(letters) + " ",
        "Masked words": lambda draw: "".join(draw.choices(letters + "*1@$3!", k=6)) + " ",
        "Emoji": lambda draw: draw.choice(_EMOJI),
        "Hateful sentences": lambda draw: draw.choice(hateful) + " ",
    }


def message(piece: Piece, draw: Random) -> tuple[str, dict[str, Any]]:
    """Its content, and its other parts."""

    def text(length: int) -> str:
        built = ""
        while len(built) < length:
            built += piece(draw)
        return built[:length]

    data = text(MAX_FILE_BYTES).encode()[:MAX_FILE_BYTES].decode(errors="ignore").encode()
    embeds = [{"description": text(EMBED_CHARS)} for _ in range(EMBEDS)]
    return text(CONTENT_CHARS), {"embeds": embeds, "files": [File("message.txt", data)]}
