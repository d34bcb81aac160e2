"""Queries on bookmarks, and on the messages judged past them."""

from collections.abc import Mapping, Sequence

from sqlalchemy import delete, literal, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.domain.message import CommunityId, Message
from bot.store.engine import prepared_upsert, upsert
from bot.store.schema.bookmarks import bookmarks, judged

# In place of a channel's ID.
EVERYWHERE = ""
_NOTE = prepared_upsert(
    judged, lambda insert: insert.on_conflict_do_nothing().returning(judged.c.position)
)


async def of_community(conn: AsyncConnection, community: CommunityId) -> dict[str, int]:
    rows = await conn.execute(select(bookmarks).where(bookmarks.c.community == community))
    return {row.channel_id: row.position for row in rows}


async def advance(conn: AsyncConnection, marks: Mapping[CommunityId, Mapping[str, int]]) -> None:
    """Move bookmarks, never backwards, and forget the judged messages that they have passed."""
    statement = upsert(conn, bookmarks)
    await conn.execute(
        statement.on_conflict_do_update(
            index_elements=list(bookmarks.primary_key),
            set_={"position": statement.excluded.position},
            where=bookmarks.c.position < statement.excluded.position,
        ),
        [
            {"community": community, "channel_id": channel_id, "position": position}
            for community, channels in marks.items()
            for channel_id, position in channels.items()
        ],
    )
    passing = select(bookmarks).where(
        bookmarks.c.community == judged.c.community,
        bookmarks.c.channel_id.in_([judged.c.channel_id, literal(EVERYWHERE)]),
        bookmarks.c.position >= judged.c.position,
    )
    await conn.execute(delete(judged).where(judged.c.community.in_(marks), passing.exists()))


async def delete_overtaken(conn: AsyncConnection) -> None:
    """Those that say no more than their community's own, so that old threads leave no row."""
    wide = bookmarks.alias()
    overtaking = select(wide).where(
        wide.c.community == bookmarks.c.community,
        wide.c.channel_id == EVERYWHERE,
        wide.c.position > bookmarks.c.position,
    )
    await conn.execute(delete(bookmarks).where(overtaking.exists()))


async def note_judged(conn: AsyncConnection, messages: Sequence[Message]) -> set[int]:
    """The positions of those that have not been judged before."""
    rows = [
        {"position": m.position, "community": m.community, "channel_id": m.place.lineage[-1]}
        for m in messages
        if m.position
    ]
    if not rows:
        return set()
    return set(await conn.scalars(_NOTE(conn), rows))
