"""Queries on the counters and on the names of their channels."""

from collections.abc import Mapping
from datetime import date

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.domain.counts import Cell, Count
from bot.domain.message import CommunityId
from bot.store.engine import prepared_upsert
from bot.store.schema.core import channels, counters

_CELL_COLUMNS = [counters.c[name] for name in Cell._fields]
_ADD = prepared_upsert(
    counters,
    lambda insert: insert.on_conflict_do_update(
        index_elements=list(counters.primary_key),
        set_={name: counters.c[name] + insert.excluded[name] for name in Count._fields},
    ),
)
_NAME = prepared_upsert(
    channels,
    lambda insert: insert.on_conflict_do_update(
        index_elements=list(channels.primary_key), set_={"name": insert.excluded.name}
    ),
)


async def add(conn: AsyncConnection, counts: Mapping[tuple[CommunityId, Cell], Count]) -> None:
    rows = [
        {"community": community, **cell._asdict(), **count._asdict()}
        for (community, cell), count in counts.items()
    ]
    if rows:
        await conn.execute(_ADD(conn), rows)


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


async def name_channels(
    conn: AsyncConnection, names: Mapping[tuple[CommunityId, str], str]
) -> None:
    rows = [
        {"community": home, "channel_id": id, "name": name} for (home, id), name in names.items()
    ]
    if rows:
        await conn.execute(_NAME(conn), rows)


async def channel_names(conn: AsyncConnection, community: CommunityId) -> dict[str, str]:
    query = select(channels.c.channel_id, channels.c.name).where(
        channels.c.community == community, channels.c.name.is_not(None)
    )
    return {row.channel_id: row.name for row in await conn.execute(query)}
