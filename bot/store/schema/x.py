"""What the X adapter must remember across restarts."""

from sqlalchemy import BigInteger, Column, Date, String, Table

from bot.store.columns import Hashed, Moment, RowId, Sealed
from bot.store.schema.core import metadata, required

spend = Table(
    "x_spend",
    metadata,
    Column("day", Date, primary_key=True),
    Column("meter", String, primary_key=True),
    required("quantity", BigInteger),
    required("microdollars", BigInteger),
)

# How far each feed has been judged.
positions = Table(
    "x_positions",
    metadata,
    Column("feed", Hashed, primary_key=True),
    required("at", Moment),
    Column("post_id", Sealed(str)),
)

# Every version of each post judged lately, so that none is judged twice.
versions = Table(
    "x_versions",
    metadata,
    Column("post_key", Hashed, primary_key=True),
    required("chain_key", Hashed, index=True),
    required("post_id", Sealed(str)),
    required("seen_at", Moment, index=True),
)

# X's mutes never end by themselves, so the ID stays here until the bot has ended this one.
mutes = Table(
    "x_mutes",
    metadata,
    Column("case_id", RowId, primary_key=True, autoincrement=False),
    required("until", Moment),
    required("user_key", Hashed, index=True),
    required("user_id", Sealed(str)),
)

# The bot's public warnings, kept so that an overturn can delete them.
warnings = Table(
    "x_warnings",
    metadata,
    Column("case_id", RowId, primary_key=True, autoincrement=False),
    required("post_id", Sealed(str)),
)

opt_outs = Table("x_opt_outs", metadata, Column("user_key", Hashed, primary_key=True))
