"""Queries on the counters and on the names of their channels."""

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
    names = {(m.community, m.place.channel_id): m.place.channel_name for m in messages}
    if not names:
        return
    statement = upsert(conn, channels)
    renamed = {"name": statement.excluded.name}
    await conn.execute(
        statement.on_conflict_do_update(index_elements=list(channels.primary_key), set_=renamed),
        [{"community": home, "channel_id": id, "name": name} for (home, id), name in names.items()],
    )


async def channel_names(conn: AsyncConnection, community: CommunityId) -> dict[str, str]:
    query = select(channels.c.channel_id, channels.c.name).where(
        channels.c.community == community, channels.c.name.is_not(None)
    )
    return {row.channel_id: row.name for row in await conn.execute(query)}
