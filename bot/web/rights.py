"""Ask the platform what a moderator may see."""

from aiohttp import web
from async_lru import alru_cache

from bot.domain.case import Visibility
from bot.domain.message import CommunityId
from bot.errors import UserError
from bot.moderation.platform import Directory

_RECENT_SECONDS = 10


class Rights:
    def __init__(self, directory: Directory | None) -> None:
        self._directory = directory
        # For a page's charts, which would otherwise run into Discord's rate limit together.
        self.recently = alru_cache(ttl=_RECENT_SECONDS)(self._ask)

    async def now(self, community: CommunityId, member_id: str) -> Visibility | None:
        self.recently.cache_invalidate(community, member_id)
        return await self.recently(community, member_id)

    async def _ask(self, community: CommunityId, member_id: str) -> Visibility | None:
        if self._directory is None:
            raise web.HTTPForbidden(text="Discord is not running, so your role cannot be checked.")
        try:
            return await self._directory.moderator_view(community, member_id)
        except UserError as error:
            raise web.HTTPForbidden(text=str(error)) from error
