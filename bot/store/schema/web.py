"""Dashboard sign-ins, and the indexes that its filters walk."""

from sqlalchemy import Boolean, Column, ForeignKey, Index, Table

from bot.domain.message import Person
from bot.store.columns import CommunityKey, Hashed, Moment, Sealed
from bot.store.schema.core import cases, metadata, required

# Links that have not been used yet, and the sessions that used ones became.
sign_ins = Table(
    "sign_ins",
    metadata,
    Column("token", Hashed, primary_key=True),
    required("is_link", Boolean),
    # Empty for the operator.
    Column("community", CommunityKey, ForeignKey("communities.id", ondelete="CASCADE")),
    required("person", Sealed(Person)),
    required("expires_at", Moment),
)

# `bot.store.browse` walks one of these, newest first.
Index(None, cases.c.created_at)
Index(None, cases.c.status, cases.c.created_at)
Index(None, cases.c.community, cases.c.status, cases.c.created_at)
Index(None, cases.c.community, cases.c.channel_id, cases.c.created_at)
Index(None, cases.c.community, cases.c.category, cases.c.created_at)
