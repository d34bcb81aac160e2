"""What an author is told. A notice is public, so it is neutral and quotes nothing."""

import discord

from bot.domain.case import Case
from bot.domain.settings import Settings
from bot.domain.step import Notice
from bot.platforms.discord.interactions import button, view_of

_WORDING = {
    Notice.REMOVED: "A message of yours was removed, as it may break the rules here.",
    Notice.OVERTURNED: "The moderators have overturned the action on a message of yours. "
    "It does not count against you.",
    Notice.APPEAL_DECLINED: "The moderators have looked at your appeal. Their decision stands.",
}


def wording(notice: Notice, settings: Settings) -> str:
    return settings.warning if notice is Notice.WARNED else _WORDING[notice]


def buttons(case: Case, notice: Notice) -> discord.ui.View:
    if case.member is None or notice not in (Notice.WARNED, Notice.REMOVED):
        return view_of()
    return view_of(button("Why?", "why", case.id), button("Appeal", "appeal", case.id))
