"""Which channels' names are stored already, so that a message need not write its own again."""

from collections.abc import Iterable

from bot import clock
from bot.domain.message import CommunityId, Message

Names = dict[tuple[CommunityId, str], str]

_REMEMBERED = 5_000


class ChannelNames:
    def __init__(self) -> None:
        self._stored: Names = {}
        self._day = clock.now().date()

    def news(self, messages: Iterable[Message]) -> Names:
        # A community's rows go a day after the bot has left it, and it may come back.
        if self._day != clock.now().date() or len(self._stored) > _REMEMBERED:
            self._stored, self._day = {}, clock.now().date()
        names = {(m.community, m.place.channel_id): m.place.channel_name for m in messages}
        return {key: name for key, name in names.items() if self._stored.get(key) != name}

    def stored(self, names: Names) -> None:
        self._stored |= names
