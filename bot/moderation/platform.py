"""What moderation asks of a platform's adapter."""

from collections.abc import Sequence
from datetime import datetime
from typing import Protocol

from bot.domain.case import Case, Posted, Raid, RaidTally, Visibility
from bot.domain.community import Community
from bot.domain.message import CommunityId
from bot.domain.step import Announcement, CaseFile, Notice


class Refused(Exception):
    """The call cannot succeed. The message tells moderators why, and holds no member's text."""


class TryLater(Exception):
    """The call was not made, or must wait. It does not count as an attempt."""

    def __init__(self, reason: str, seconds: float) -> None:
        super().__init__(reason)
        self.seconds = seconds


class Platform(Protocol):
    """Any call may be repeated after a crash. Any other exception is retried a few times."""

    # The most cases that one `delete` takes. They all come from one channel or thread.
    delete_limit: int

    async def delete(self, cases: Sequence[Case]) -> None:
        """A message that is already gone counts as deleted."""

    async def restore(self, case: Case) -> Posted | None:
        """Bring the message back: as a repost, which is returned, or itself."""

    async def timeout(self, case: Case, until: datetime) -> None: ...

    async def lift_timeout(self, case: Case, until: datetime) -> None:
        """Lift the timeout that ends at `until`, and no other."""

    async def notify(
        self, case: Case, notice: Notice, community: Community, *, by_dm: bool
    ) -> Posted | None:
        """Tell the author. A message that is returned is retracted after a while."""

    async def retract(self, posted: Posted) -> None: ...

    async def show_card(self, file: CaseFile, community: Community) -> Posted | None:
        """Post the case's card, or bring `file.case.card` up to date."""

    async def show_raid(self, raid: Raid, tally: RaidTally, community: Community) -> Posted | None:
        """Post the raid's alert, or bring `raid.alert` up to date."""

    async def announce(self, announcement: Announcement, community: Community) -> None: ...


class Directory(Protocol):
    async def moderator_view(self, community: CommunityId, member_id: str) -> Visibility | None:
        """What this moderator can read right now; None means everything.

        Raises UserError if they are not a moderator there, or if that cannot be checked.
        """
