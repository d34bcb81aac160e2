"""Moderation's steps, as far as X allows them. What is for moderators goes to Discord."""

from collections.abc import Callable, Sequence
from datetime import datetime

from bot.domain.case import Case, Posted, Raid, RaidTally
from bot.domain.community import Community
from bot.domain.step import Announcement, CaseFile, Notice
from bot.moderation.platform import Platform, Refused, TryLater
from bot.platforms.x.account import Account


class XPlatform:
    delete_limit = 1

    def __init__(
        self,
        account: Account | None,
        discord: Callable[[], Platform | None],
        hears_opt_outs: Callable[[], bool],
    ) -> None:
        self._own_account = account
        self._discord = discord
        self._hears_opt_outs = hears_opt_outs

    @property
    def _account(self) -> Account:
        if self._own_account is None:
            raise TryLater("X's user keys are no longer set", 3600)
        return self._own_account

    async def delete(self, cases: Sequence[Case]) -> None:
        for case in cases:
            await self._account.hide(case.message_id)

    async def restore(self, case: Case) -> Posted | None:
        await self._account.unhide(case.message_id)
        return None

    async def timeout(self, case: Case, until: datetime) -> None:
        await self._account.mute(case.id, _author_id(case), until)

    async def lift_timeout(self, case: Case, until: datetime) -> None:
        await self._account.end_mute(case.id)

    async def notify(
        self, case: Case, notice: Notice, community: Community, *, by_dm: bool
    ) -> Posted | None:
        """X allows one automated reply to a post, so only a warning is ever sent."""
        if notice is Notice.OVERTURNED:
            await self._account.withdraw_warning(case.id)
        elif notice is Notice.WARNED:
            if not community.settings.notices:
                raise Refused("x.warn has been turned off")
            if not self._hears_opt_outs():
                raise Refused("the mentions budget is spent, so a request to stop could be unread")
            await self._account.warn(case.id, case.message_id, _author_id(case))
        return None

    async def retract(self, posted: Posted) -> None:
        raise Refused("the bot leaves no message on X that is meant to expire")

    async def show_card(self, file: CaseFile, community: Community) -> Posted | None:
        discord = self._log_of(community)
        return await discord.show_card(file, community) if discord else None

    async def show_raid(self, raid: Raid, tally: RaidTally, community: Community) -> Posted | None:
        discord = self._log_of(community)
        return await discord.show_raid(raid, tally, community) if discord else None

    async def announce(self, announcement: Announcement, community: Community) -> None:
        if discord := self._log_of(community):
            await discord.announce(announcement, community)

    def _log_of(self, community: Community) -> Platform | None:
        if community.settings.log_channel is None:
            return None
        if discord := self._discord():
            return discord
        raise TryLater("Discord is not connected", 5)


def _author_id(case: Case) -> str:
    if case.member is None:
        raise Refused("the author has been erased from this case")
    return case.member.id
