"""What processes that share the database agree on."""

from sqlalchemy import Column, String, Table

from bot.store.columns import Moment, SealedBytes
from bot.store.schema.core import metadata, required

jobs = Table(
    "jobs",
    metadata,
    Column("name", String, primary_key=True),
    required("last_run", Moment),
)

leases = Table(
    "leases",
    metadata,
    Column("name", String, primary_key=True),
    required("holder", String),
    required("until", Moment),
)

# On PostgreSQL, the models and examples of every machine's data_dir.
shared_files = Table(
    "shared_files",
    metadata,
    Column("name", String, primary_key=True),
    # Both are empty once the file has been deleted.
    Column("stamp", String),
    Column("content", SealedBytes),
)
