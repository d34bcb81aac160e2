"""Sign-in without passwords: a single-use link, which is exchanged for a session."""

import secrets
from datetime import timedelta

from bot.config import Config
from bot.domain.message import CommunityId, Person
from bot.errors import UserError
from bot.store import sign_ins
from bot.store.engine import Database
from bot.store.sign_ins import Holder

LINK_MINUTES = 10
SESSION_LIFETIME = timedelta(hours=12)
_OPERATOR = Person("operator", "The operator", is_member=False)


async def operator_link(db: Database, config: Config) -> str:
    if not (config.web.public_url or config.web.port):
        raise UserError("With web.port at 0, the dashboard's address is unknown. Choose a port.")
    address = config.web.public_url or config.web.local_url
    return await _link(db, address, Holder(None, _OPERATOR))


async def moderator_link(
    db: Database, config: Config, community: CommunityId, moderator: Person
) -> str:
    if config.web.public_url is None:
        raise UserError(
            "The dashboard has no address yet. Whoever runs this bot can give it one: set "
            "`web.public_url` in config.yaml, as docs/dashboard.md shows, and restart the bot."
        )
    return await _link(db, config.web.public_url, Holder(community, moderator))


async def _link(db: Database, address: str, holder: Holder) -> str:
    token = secrets.token_urlsafe(32)
    async with db.write(()) as conn:
        await sign_ins.add(conn, token, holder, timedelta(minutes=LINK_MINUTES), is_link=True)
    return f"{address}/sign-in/{token}"


async def start_session(db: Database, link_token: str) -> str | None:
    """Use a link up, and return its session's token. None if it has expired or been used."""
    async with db.write(()) as conn:
        holder = await sign_ins.take(conn, link_token, is_link=True)
        if holder is None:
            return None
        token = secrets.token_urlsafe(32)
        await sign_ins.add(conn, token, holder, SESSION_LIFETIME, is_link=False)
    return token


async def end_session(db: Database, token: str) -> None:
    async with db.write(()) as conn:
        await sign_ins.take(conn, token, is_link=False)
