"""A ladder of timeouts, as admins type and read it."""

import re
from collections.abc import Sequence

from bot.domain.settings import MAX_TIMEOUT_MINUTES
from bot.errors import UserError

_MINUTES = {"w": 7 * 24 * 60, "d": 24 * 60, "h": 60, "m": 1}
_RUNG = re.compile(r"([0-9]{1,9})(m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?|)")


def parse_ladder(text: str) -> tuple[int, ...]:
    """Minutes for each strike. A bare number is minutes."""
    joined = re.sub(r"(?<=[0-9])\s+(?=[a-z])", "", text.lower())
    ladder = []
    for word in re.findall(r"[^\s,;]+", joined):
        if not (rung := _RUNG.fullmatch(word)):
            raise UserError("Write the ladder as whole minutes, hours or days: `0, 10m, 1h, 1d`.")
        ladder.append(int(rung[1]) * _MINUTES[rung[2][:1] or "m"])
    if max(ladder, default=0) > MAX_TIMEOUT_MINUTES:
        raise UserError("Discord's longest timeout is 28 days. Shorten that rung.")
    if ladder != sorted(ladder):
        raise UserError(f"Timeouts must not get shorter, but these are {ladder_words(ladder)}.")
    return tuple(ladder)


def ladder_words(ladder: Sequence[int]) -> str:
    return ", ".join(map(_duration, ladder))


def _duration(minutes: int) -> str:
    unit = next(unit for unit in "dhm" if minutes % _MINUTES[unit] == 0)
    return f"{minutes // _MINUTES[unit]}{unit}" if minutes else "0"
