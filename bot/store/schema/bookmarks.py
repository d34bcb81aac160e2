"""How far each channel has been judged, so that a gap can be filled and nothing counted twice."""

from sqlalchemy import BigInteger, Column, String, Table

from bot.store.schema.core import metadata, owned_by_community, required

# Every message up to `position` has been dealt with: in one channel, or with "" in all of them.
bookmarks = Table(
    "bookmarks",
    metadata,
    owned_by_community(primary_key=True),
    Column("channel_id", String, primary_key=True),
    required("position", BigInteger),
    sqlite_with_rowid=False,
)

# The messages judged past their bookmark: as a rule, those of the last few seconds.
judged = Table(
    "judged",
    metadata,
    Column("position", BigInteger, primary_key=True),
    owned_by_community(primary_key=True),
    required("channel_id", String),
    sqlite_with_rowid=False,
)
