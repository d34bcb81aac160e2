"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ROW_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "communities",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("name", sa.LargeBinary(), nullable=False),
        sa.Column("settings", sa.LargeBinary(), nullable=False),
        sa.Column("calibration", sa.LargeBinary(), nullable=False),
        sa.Column("left_at", sa.DateTime(), nullable=True),
        sa.Column("changed_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_communities")),
    )
    op.create_index(op.f("ix_communities_changed_at"), "communities", ["changed_at"], unique=False)
    op.create_table(
        "jobs",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("last_run", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_jobs")),
    )
    op.create_table(
        "leases",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("holder", sa.String(), nullable=False),
        sa.Column("until", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_leases")),
    )
    op.create_table(
        "shared_files",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("stamp", sa.String(), nullable=True),
        sa.Column("content", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_shared_files")),
    )
    op.create_table(
        "key_check",
        sa.Column("proof", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("proof", name=op.f("pk_key_check")),
    )
    op.create_table(
        "x_mutes",
        sa.Column("case_id", ROW_ID, autoincrement=False, nullable=False),
        sa.Column("until", sa.DateTime(), nullable=False),
        sa.Column("user_key", sa.LargeBinary(), nullable=False),
        sa.Column("user_id", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("case_id", name=op.f("pk_x_mutes")),
    )
    op.create_index(op.f("ix_x_mutes_user_key"), "x_mutes", ["user_key"], unique=False)
    op.create_table(
        "x_opt_outs",
        sa.Column("user_key", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("user_key", name=op.f("pk_x_opt_outs")),
    )
    op.create_table(
        "x_positions",
        sa.Column("feed", sa.LargeBinary(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("post_id", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("feed", name=op.f("pk_x_positions")),
    )
    op.create_table(
        "x_spend",
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("meter", sa.String(), nullable=False),
        sa.Column("quantity", sa.BigInteger(), nullable=False),
        sa.Column("microdollars", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("day", "meter", name=op.f("pk_x_spend")),
    )
    op.create_table(
        "x_versions",
        sa.Column("post_key", sa.LargeBinary(), nullable=False),
        sa.Column("chain_key", sa.LargeBinary(), nullable=False),
        sa.Column("post_id", sa.LargeBinary(), nullable=False),
        sa.Column("seen_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("post_key", name=op.f("pk_x_versions")),
    )
    op.create_index(op.f("ix_x_versions_chain_key"), "x_versions", ["chain_key"], unique=False)
    op.create_index(op.f("ix_x_versions_seen_at"), "x_versions", ["seen_at"], unique=False)
    op.create_table(
        "x_warnings",
        sa.Column("case_id", ROW_ID, autoincrement=False, nullable=False),
        sa.Column("post_id", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("case_id", name=op.f("pk_x_warnings")),
    )
    op.create_table(
        "changes",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("community", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("actor", sa.LargeBinary(), nullable=True),
        sa.Column("actor_key", sa.LargeBinary(), nullable=True),
        sa.Column("summary", sa.LargeBinary(), nullable=False),
        sa.Column("before", sa.LargeBinary(), nullable=True),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["community"], ["communities.id"], name=op.f("fk_changes_community"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_changes")),
    )
    op.create_index(op.f("ix_changes_actor_key"), "changes", ["actor_key"], unique=False)
    op.create_index(op.f("ix_changes_community"), "changes", ["community"], unique=False)
    op.create_table(
        "channels",
        sa.Column("community", sa.String(), nullable=False),
        sa.Column("channel_id", sa.String(), nullable=False),
        sa.Column("name", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["community"],
            ["communities.id"],
            name=op.f("fk_channels_community"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("community", "channel_id", name=op.f("pk_channels")),
    )
    op.create_table(
        "counters",
        sa.Column("community", sa.String(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("channel_id", sa.String(), nullable=False),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("route", sa.String(), nullable=False),
        sa.Column("hate_band", sa.Integer(), nullable=False),
        sa.Column("offensive_band", sa.Integer(), nullable=False),
        sa.Column("category", sa.String(), nullable=False),
        sa.Column("severity", sa.String(), nullable=False),
        sa.Column("messages", sa.BigInteger(), nullable=False),
        sa.Column("hate_sum", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["community"],
            ["communities.id"],
            name=op.f("fk_counters_community"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "community",
            "day",
            "channel_id",
            "model",
            "route",
            "hate_band",
            "offensive_band",
            "category",
            "severity",
            name=op.f("pk_counters"),
        ),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "daily_rates",
        sa.Column("community", sa.String(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("rates", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["community"],
            ["communities.id"],
            name=op.f("fk_daily_rates_community"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("community", "day", name=op.f("pk_daily_rates")),
    )
    op.create_table(
        "raids",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("community", sa.String(), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("ends_at", sa.DateTime(), nullable=False),
        sa.Column("alert", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["community"], ["communities.id"], name=op.f("fk_raids_community"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_raids")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_raids_community"), "raids", ["community"], unique=False)
    op.create_table(
        "sign_ins",
        sa.Column("token", sa.LargeBinary(), nullable=False),
        sa.Column("is_link", sa.Boolean(), nullable=False),
        sa.Column("community", sa.String(), nullable=True),
        sa.Column("person", sa.LargeBinary(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["community"],
            ["communities.id"],
            name=op.f("fk_sign_ins_community"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("token", name=op.f("pk_sign_ins")),
    )
    op.create_table(
        "weekly_reports",
        sa.Column("community", sa.String(), nullable=False),
        sa.Column("monday", sa.Date(), nullable=False),
        sa.Column("report", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["community"],
            ["communities.id"],
            name=op.f("fk_weekly_reports_community"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("community", "monday", name=op.f("pk_weekly_reports")),
    )
    op.create_table(
        "cases",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("community", sa.String(), nullable=False),
        sa.Column("channel_id", sa.String(), nullable=False),
        sa.Column("thread_id", sa.String(), nullable=True),
        sa.Column("private_thread", sa.Boolean(), nullable=False),
        sa.Column("message_id", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("sent_at", sa.DateTime(), nullable=True),
        sa.Column("hate", sa.Double(), nullable=False),
        sa.Column("offensive", sa.Double(), nullable=False),
        sa.Column("route", sa.String(), nullable=False),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("category", sa.String(), nullable=False),
        sa.Column("severity", sa.String(), nullable=False),
        sa.Column("sample_chance", sa.Double(), nullable=False),
        sa.Column("uncounted", sa.Boolean(), nullable=False),
        sa.Column("trigger", sa.String(), nullable=False),
        sa.Column("action", sa.String(), nullable=False),
        sa.Column("actionable", sa.Boolean(), nullable=False),
        sa.Column("enforced", sa.Boolean(), nullable=False),
        sa.Column("removed", sa.Boolean(), nullable=False),
        sa.Column("raid_id", ROW_ID, nullable=True),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("label", sa.String(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=True),
        sa.Column("erase_requested", sa.Boolean(), nullable=False),
        sa.Column("subject_key", sa.LargeBinary(), nullable=True),
        sa.Column("text_key", sa.LargeBinary(), nullable=True),
        sa.Column("author_key", sa.LargeBinary(), nullable=True),
        sa.Column("answered_key", sa.LargeBinary(), nullable=True),
        sa.Column("card", sa.LargeBinary(), nullable=True),
        sa.Column("repost", sa.LargeBinary(), nullable=True),
        sa.Column("author", sa.LargeBinary(), nullable=True),
        sa.Column("evidence", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["community"], ["communities.id"], name=op.f("fk_cases_community"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["raid_id"], ["raids.id"], name=op.f("fk_cases_raid_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_cases")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_cases_answered_key"), "cases", ["answered_key"], unique=False)
    op.create_index(op.f("ix_cases_author_key"), "cases", ["author_key"], unique=False)
    op.create_index(
        op.f("ix_cases_community_category_created_at"),
        "cases",
        ["community", "category", "created_at"],
        unique=False,
    )
    op.create_index(
        op.f("ix_cases_community_channel_id_created_at"),
        "cases",
        ["community", "channel_id", "created_at"],
        unique=False,
    )
    op.create_index(
        op.f("ix_cases_community_created_at"), "cases", ["community", "created_at"], unique=False
    )
    op.create_index(op.f("ix_cases_community_id"), "cases", ["community", "id"], unique=False)
    op.create_index(
        op.f("ix_cases_community_status_created_at"),
        "cases",
        ["community", "status", "created_at"],
        unique=False,
    )
    op.create_index(
        op.f("ix_cases_community_status_id"), "cases", ["community", "status", "id"], unique=False
    )
    op.create_index(op.f("ix_cases_created_at"), "cases", ["created_at"], unique=False)
    op.create_index(op.f("ix_cases_expires_at"), "cases", ["expires_at"], unique=False)
    op.create_index(op.f("ix_cases_raid_id"), "cases", ["raid_id"], unique=False)
    op.create_index(
        op.f("ix_cases_status_created_at"), "cases", ["status", "created_at"], unique=False
    )
    op.create_index(op.f("ix_cases_subject_key"), "cases", ["subject_key"], unique=False)
    op.create_table(
        "actions",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("community", sa.String(), nullable=False),
        sa.Column("platform", sa.String(), nullable=False),
        sa.Column("shard_key", sa.BigInteger(), nullable=True),
        sa.Column("case_id", ROW_ID, nullable=True),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("lane", sa.String(), nullable=False),
        sa.Column("details", sa.LargeBinary(), nullable=False),
        sa.Column("author", sa.LargeBinary(), nullable=True),
        sa.Column("automatic", sa.Boolean(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("problem", sa.String(), nullable=True),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.Column("lease_until", sa.DateTime(), nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("generation", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["case_id"], ["cases.id"], name=op.f("fk_actions_case_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["community"], ["communities.id"], name=op.f("fk_actions_community"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_actions")),
        sa.UniqueConstraint("key", name=op.f("uq_actions_key")),
    )
    op.create_index(op.f("ix_actions_case_id"), "actions", ["case_id"], unique=False)
    op.create_index(op.f("ix_actions_community"), "actions", ["community"], unique=False)
    op.create_index(op.f("ix_actions_state_due_at"), "actions", ["state", "due_at"], unique=False)
    op.create_table(
        "events",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("case_id", ROW_ID, nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("ruling", sa.String(), nullable=False),
        sa.Column("actor", sa.LargeBinary(), nullable=True),
        sa.Column("actor_key", sa.LargeBinary(), nullable=True),
        sa.Column("note", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["case_id"], ["cases.id"], name=op.f("fk_events_case_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_events")),
    )
    op.create_index(op.f("ix_events_actor_key"), "events", ["actor_key"], unique=False)
    op.create_index(op.f("ix_events_case_id"), "events", ["case_id"], unique=False)
    op.create_table(
        "strikes",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("community", sa.String(), nullable=False),
        sa.Column("case_id", ROW_ID, nullable=True),
        sa.Column("member_key", sa.LargeBinary(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["case_id"], ["cases.id"], name=op.f("fk_strikes_case_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["community"], ["communities.id"], name=op.f("fk_strikes_community"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_strikes")),
        sa.UniqueConstraint("case_id", name=op.f("uq_strikes_case_id")),
    )
    op.create_index(op.f("ix_strikes_expires_at"), "strikes", ["expires_at"], unique=False)
    op.create_index(op.f("ix_strikes_member_key"), "strikes", ["member_key"], unique=False)
    op.create_table(
        "bookmarks",
        sa.Column("community", sa.String(), nullable=False),
        sa.Column("channel_id", sa.String(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["community"],
            ["communities.id"],
            name=op.f("fk_bookmarks_community"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("community", "channel_id", name=op.f("pk_bookmarks")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "judged",
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("community", sa.String(), nullable=False),
        sa.Column("channel_id", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["community"], ["communities.id"], name=op.f("fk_judged_community"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("position", "community", name=op.f("pk_judged")),
        sqlite_with_rowid=False,
    )
