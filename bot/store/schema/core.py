"""Communities, cases, counters and pending actions. `bot.domain` says what each field means."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    String,
    Table,
)

from bot.domain.case import EventKind, Evidence, Label, Posted, Ruling, Status, Trigger
from bot.domain.community import Calibration
from bot.domain.message import Person, Source
from bot.domain.settings import Settings
from bot.domain.step import Details, StepKind, StepState
from bot.store.columns import Choice, CommunityKey, Hashed, Moment, RowId, Sealed, Words
from classifier.verdict import Action, Category, Route, Severity

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


def required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def owned_by_community(**options: Any) -> Column[Any]:
    """Deleting a community deletes every row that has this column."""
    parent = ForeignKey("communities.id", ondelete="CASCADE")
    return Column("community", CommunityKey, parent, nullable=False, **options)


def _owned_by_case(**options: Any) -> Column[Any]:
    return Column("case_id", RowId, ForeignKey("cases.id", ondelete="CASCADE"), **options)


# One row: the hash of a known text, which shows whether a secret key is this database's.
key_check = Table("key_check", metadata, Column("proof", Hashed, primary_key=True))

communities = Table(
    "communities",
    metadata,
    Column("id", CommunityKey, primary_key=True),
    required("name", Sealed(str)),
    required("settings", Sealed(Settings)),
    required("calibration", Sealed(Calibration)),
    Column("left_at", Moment),
    # Later than that of every earlier change, so that other processes can ask what is new.
    required("changed_at", Moment, index=True),
)

changes = Table(
    "changes",
    metadata,
    Column("id", RowId, primary_key=True),
    owned_by_community(index=True),
    required("at", Moment),
    Column("actor", Sealed(Person)),
    Column("actor_key", Hashed, index=True),
    required("summary", Sealed(str)),
    Column("before", Sealed(dict[str, Any])),
    required("undone", Boolean, default=False),
)

channels = Table(
    "channels",
    metadata,
    owned_by_community(primary_key=True),
    Column("channel_id", String, primary_key=True),
    Column("name", Sealed(str)),
)

counters = Table(
    "counters",
    metadata,
    owned_by_community(primary_key=True),
    Column("day", Date, primary_key=True),
    Column("channel_id", String, primary_key=True),
    Column("model", String, primary_key=True),
    Column("route", Choice(Route), primary_key=True),
    Column("hate_band", Integer, primary_key=True),
    Column("offensive_band", Integer, primary_key=True),
    Column("category", Choice(Category), primary_key=True),
    Column("severity", Choice(Severity), primary_key=True),
    required("messages", BigInteger),
    required("hate_sum", Double),
    sqlite_with_rowid=False,
)

raids = Table(
    "raids",
    metadata,
    Column("id", RowId, primary_key=True),
    owned_by_community(index=True),
    required("started_at", Moment),
    required("ends_at", Moment),
    Column("alert", Sealed(Posted)),
    sqlite_autoincrement=True,
)

cases = Table(
    "cases",
    metadata,
    Column("id", RowId, primary_key=True),
    owned_by_community(),
    required("channel_id", String),
    Column("thread_id", String),
    required("private_thread", Boolean),
    required("message_id", String),
    required("source", Choice(Source)),
    required("created_at", Moment),
    # Set only for a message that was read from history.
    Column("sent_at", Moment),
    required("hate", Double),
    required("offensive", Double),
    required("route", Choice(Route)),
    required("model", String),
    required("category", Choice(Category)),
    required("severity", Choice(Severity)),
    required("sample_chance", Double),
    required("uncounted", Boolean),
    required("trigger", Choice(Trigger)),
    required("action", Choice(Action)),
    required("actionable", Boolean),
    required("enforced", Boolean),
    required("removed", Boolean, default=False),
    Column("raid_id", RowId, ForeignKey("raids.id"), index=True),
    required("status", Choice(Status), default=Status.OPEN),
    required("label", Choice(Label), default=lambda: None),
    required("revision", Integer, default=0),
    Column("expires_at", Moment, index=True),
    required("erase_requested", Boolean, default=False),
    # These two tell an edit from a pin or a link preview.
    Column("subject_key", Hashed, index=True),
    Column("text_key", Hashed),
    Column("author_key", Hashed, index=True),
    Column("answered_key", Hashed, index=True),
    Column("card", Sealed(Posted)),
    Column("repost", Sealed(Posted)),
    Column("author", Sealed(Person)),
    Column("evidence", Sealed(Evidence)),
    Index(None, "community", "id"),
    Index(None, "community", "created_at"),
    Index(None, "community", "status", "id"),
    # Buttons carry case numbers for ever, so a number is never used twice.
    sqlite_autoincrement=True,
)

# Reviews, reports, appeals and edits.
events = Table(
    "events",
    metadata,
    Column("id", RowId, primary_key=True),
    _owned_by_case(nullable=False, index=True),
    required("at", Moment),
    required("kind", Choice(EventKind)),
    required("ruling", Choice(Ruling)),
    Column("actor", Sealed(Person)),
    Column("actor_key", Hashed, index=True),
    Column("note", Sealed(str)),
)

strikes = Table(
    "strikes",
    metadata,
    Column("id", RowId, primary_key=True),
    owned_by_community(),
    # Emptied by an erasure, which leaves only the hash and the expiry.
    _owned_by_case(unique=True),
    required("member_key", Hashed, index=True),
    required("expires_at", Moment, index=True),
)

actions = Table(
    "actions",
    metadata,
    Column("id", RowId, primary_key=True),
    required("key", String, unique=True),
    owned_by_community(index=True),
    required("platform", String),
    # None where any process on its platform can make the call.
    Column("shard_key", BigInteger),
    _owned_by_case(index=True),
    required("kind", Choice(StepKind)),
    # Steps of one lane run in order; lanes run side by side.
    required("lane", String),
    required("details", Sealed(Details)),
    Column("author", Sealed(Person)),
    required("automatic", Boolean),
    required("state", Choice(StepState)),
    Column("problem", Words),
    required("due_at", Moment),
    Column("lease_until", Moment),
    required("attempts", Integer, default=0),
    required("generation", Integer, default=0),
    Index(None, "state", "due_at"),
)
