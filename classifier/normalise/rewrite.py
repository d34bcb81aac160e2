"""Text that remembers its rewrites, so that any part of it leads back to what was typed."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from operator import itemgetter

from classifier.verdict import Span

# Start and end of the characters to replace, and what replaces them.
Edit = tuple[int, int, str]
# Start and end after an edit, then start and end before it.
_Move = tuple[int, int, int, int]


class Normalised:
    """What the lexicon and the model read, with the way back to the text as typed."""

    __slots__ = ("_passes", "suspect", "text", "typed")

    def __init__(self, typed: str) -> None:
        self.typed = typed
        self.text = typed
        # Whether it holds something that another vocabulary might read differently.
        self.suspect = False
        self._passes: list[list[_Move]] = []

    def span(self, start: int, end: int) -> Span:
        """The typed characters that became `text[start:end]`."""
        for moves in reversed(self._passes):
            empty = start >= end
            start = _start_before(moves, start)
            end = start if empty else _end_before(moves, end)
        return Span(start, end)

    def apply(self, edits: Iterable[Edit]) -> None:
        """Make one pass of edits, which come in order and do not overlap."""
        text = self.text
        pieces: list[str] = []
        moves: list[_Move] = []
        copied = shift = 0
        for start, end, new in edits:
            pieces += text[copied:start], new
            copied = end
            if len(new) != end - start:
                moves.append((start + shift, start + shift + len(new), start, end))
                shift += len(new) - (end - start)
        if pieces:
            self.text = "".join(pieces) + text[copied:]
        if moves:
            self._passes.append(moves)

    def replace(self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]) -> None:
        if pattern.search(self.text):
            self.apply(
                (found.start(), found.end(), new if isinstance(new, str) else new(found))
                for found in pattern.finditer(self.text)
            )


def _start_before(moves: list[_Move], position: int) -> int:
    index = bisect_right(moves, position, key=itemgetter(0))
    if not index:
        return position
    _, new_end, old_start, old_end = moves[index - 1]
    return old_start if position < new_end else old_end + position - new_end


def _end_before(moves: list[_Move], position: int) -> int:
    index = bisect_left(moves, position, key=itemgetter(0))
    if not index:
        return position
    _, new_end, _, old_end = moves[index - 1]
    return old_end + max(0, position - new_end)
