"""Queries on strikes."""

from datetime import datetime, timedelta

from sqlalchemy import delete, insert, or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock
from bot.domain.case import Case
from bot.domain.message import CommunityId
from bot.store.schema.core import cases, strikes


async def add_once(
    conn: AsyncConnection, case: Case, member_key: str, expires_at: datetime, burst: timedelta
) -> bool:
    """Strike, unless the member has been struck for this message, this burst or this raid."""
    # A message from history was sent before its author could heed any strike made since.
    sent_at = await conn.scalar(select(cases.c.sent_at).where(cases.c.id == case.id))
    same_offence = [
        cases.c.message_id == case.message_id,
        cases.c.created_at.between((sent_at or case.created_at) - burst, case.created_at + burst),
    ]
    if case.raid_id is not None:
        same_offence.append(cases.c.raid_id == case.raid_id)
    earlier = select(strikes.c.id).join(cases, cases.c.id == strikes.c.case_id)
    earlier = earlier.where(strikes.c.member_key == member_key, or_(*same_offence))
    if await conn.scalar(earlier.where(strikes.c.community == case.community).limit(1)):
        return False
    values = {"community": case.community, "case_id": case.id, "member_key": member_key}
    await conn.execute(insert(strikes), {**values, "expires_at": expires_at})
    return True


async def live(
    conn: AsyncConnection, member_key: str, community: CommunityId | None
) -> list[datetime]:
    """When each of a member's strikes expires."""
    query = select(strikes.c.expires_at).where(
        strikes.c.member_key == member_key, strikes.c.expires_at > clock.now()
    )
    if community:
        query = query.where(strikes.c.community == community)
    return sorted(await conn.scalars(query))


async def clear(conn: AsyncConnection, case_id: int) -> None:
    await conn.execute(delete(strikes).where(strikes.c.case_id == case_id))


async def delete_expired(conn: AsyncConnection) -> int:
    return (await conn.execute(delete(strikes).where(strikes.c.expires_at <= clock.now()))).rowcount
