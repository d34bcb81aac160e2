"""Queries on the counters and on each channel's last seen message."""

from collections.abc import Iterable, Mapping
from datetime import date

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.domain.counts import Cell, Count
from bot.domain.message import CommunityId, Message
from bot.store.engine import upsert
from bot.store.schema.core import channels, counters

_CELL_COLUMNS = [counters.c[name] for name in Cell._fields]


async def add(conn: AsyncConnection, counts: Mapping[tuple[CommunityId, Cell], Count]) -> None:
    if not counts:
        return
    statement = upsert(conn, counters)
    sums = {name: counters.c[name] + statement.excluded[name] for name in Count._fields}
    await conn.execute(
        statement.on_conflict_do_update(index_elements=list(counters.primary_key), set_=sums),
        [
            {"community": community, **cell._asdict(), **count._asdict()}
            for (community, cell), count in counts.items()
        ],
    )


async def totals(conn: AsyncConnection, community: CommunityId, since: date) -> dict[Cell, Count]:
    """Each cell's count over all days from `since`, filed under that day."""
    kept = [column for column in _CELL_COLUMNS if column.name != "day"]
    query = (
        select(*kept, func.sum(counters.c.messages), func.sum(counters.c.hate_sum))
        .where(counters.c.community == community, counters.c.day >= since)
        .group_by(*kept)
    )
    return {
        Cell(channel_id, since, *kind): Count(int(messages), hate_sum)
        for channel_id, *kind, messages, hate_sum in await conn.execute(query)
    }


async def note_channels(conn: AsyncConnection, messages: Iterable[Message]) -> None:
    rows: dict[tuple[CommunityId, str], dict[str, object]] = {}
    for message in messages:
        place = message.place
        for channel_id in place.lineage:
            blank = {"community": message.community, "channel_id": channel_id}
            row = rows.setdefault(
                (message.community, channel_id), {**blank, "name": None, "last_message_id": None}
            )
            if channel_id == place.channel_id:
                row["name"] = place.channel_name
            if channel_id == place.lineage[-1] and message.is_counted:
                row["last_message_id"] = message.id
    if not rows:
        return
    statement = upsert(conn, channels)
    newest = {
        name: func.coalesce(statement.excluded[name], channels.c[name])
        for name in ("name", "last_message_id")
    }
    await conn.execute(
        statement.on_conflict_do_update(index_elements=list(channels.primary_key), set_=newest),
        list(rows.values()),
    )


async def channel_names(conn: AsyncConnection, community: CommunityId) -> dict[str, str]:
    query = select(channels.c.channel_id, channels.c.name).where(
        channels.c.community == community, channels.c.name.is_not(None)
    )
    return {row.channel_id: row.name for row in await conn.execute(query)}
