"""Queries on the dashboard's sign-in links and sessions. Only a token's hash is kept."""

from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock
from bot.domain.message import CommunityId, Person
from bot.store.schema.web import sign_ins


class Holder(NamedTuple):
    """Whom a token stands for: a moderator of one community or, with none, the operator."""

    community: CommunityId | None
    person: Person


_HOLDER = (sign_ins.c.community, sign_ins.c.person)


def _live(token: str, is_link: bool) -> list[ColumnElement[bool]]:
    return [
        sign_ins.c.token == token,
        sign_ins.c.is_link == is_link,
        sign_ins.c.expires_at > clock.now(),
    ]


async def add(
    conn: AsyncConnection, token: str, holder: Holder, lifetime: timedelta, *, is_link: bool
) -> None:
    values = {"token": token, "is_link": is_link, "expires_at": clock.now() + lifetime}
    await conn.execute(insert(sign_ins), {**values, **holder._asdict()})


async def find(conn: AsyncConnection, token: str, *, is_link: bool) -> Holder | None:
    row = (await conn.execute(select(*_HOLDER).where(*_live(token, is_link)))).first()
    return Holder(*row) if row else None


async def take(conn: AsyncConnection, token: str, *, is_link: bool) -> Holder | None:
    """Find and delete in one statement, so that two callers cannot both have it."""
    statement = delete(sign_ins).where(*_live(token, is_link)).returning(*_HOLDER)
    row = (await conn.execute(statement)).first()
    return Holder(*row) if row else None


async def delete_expired(conn: AsyncConnection) -> None:
    await conn.execute(delete(sign_ins).where(sign_ins.c.expires_at <= clock.now()))
