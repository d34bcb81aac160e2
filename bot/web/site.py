"""What every request handler can reach."""

from dataclasses import dataclass, field
from typing import NamedTuple

from aiohttp import web

from bot.config import Config
from bot.moderation.core import Moderation
from bot.web.rights import Rights

COOKIE = "hatescreen"


class Notice(NamedTuple):
    text: str
    # Where a slip of the finger can be mended.
    link: str | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Site:
    config: Config
    moderation: Moderation
    rights: Rights
    api_key: str | None = field(repr=False)
    # By session: what its next page says of the form that it has just sent.
    notices: dict[str, list[Notice]] = field(default_factory=dict, repr=False)


SITE = web.AppKey("site", Site)
