"""The first tables."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Boolean, Column, Date, DateTime, Index, Integer, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    moment = DateTime(timezone=True)
    op.create_table(
        "guilds",
        Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
        Column("settings", JSON, nullable=False),
        Column("last_case", Integer, nullable=False),
        Column("left_at", moment),
    )
    op.create_table(
        "entries",
        Column("guild_id", BigInteger, primary_key=True),
        Column("folded", Text, primary_key=True),
        Column("term", Text, nullable=False),
        Column("kind", Text, nullable=False),
        Column("label", Text),
    )
    op.create_table(
        "changes",
        Column("guild_id", BigInteger, primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("moderator_id", BigInteger, nullable=False),
        Column("summary", Text, nullable=False),
        Column("made_at", moment, nullable=False),
    )
    op.create_table(
        "cases",
        Column("guild_id", BigInteger, primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("author_id", BigInteger, nullable=False),
        Column("origin", Text, nullable=False),
        Column("status", Text, nullable=False),
        Column("predicted", Text, nullable=False),
        Column("label", Text, nullable=False),
        Column("strike", Boolean, nullable=False),
        Column("urgency", Integer),
        Column("appeal", Text),
        Column("settled", Boolean, nullable=False),
        Column("erased", Boolean, nullable=False),
        Column("occurred_at", moment, nullable=False),
        Column("created_at", moment, nullable=False),
        Column("record", JSON, nullable=False),
        Index("cases_by_author", "author_id", "guild_id", "number"),
        Index("cases_by_day", "guild_id", "created_at"),
        Index("cases_by_age", "erased", "created_at"),
        Index("cases_by_origin", "origin", "created_at"),
        Index("cases_by_urgency", "guild_id", "urgency"),
        Index("cases_by_progress", "settled"),
        Index("cases_by_wait", "status", "urgency", "created_at"),
    )
    op.create_table(
        "quotes",
        Column("guild_id", BigInteger, primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("message_id", BigInteger, primary_key=True),
        Column("digest", Text, primary_key=True),
        Column("author_id", BigInteger, nullable=False),
        Index("quotes_by_message", "message_id", "guild_id", "number", "digest"),
        Index("quotes_by_author", "author_id", "guild_id", "number"),
    )
    op.create_table(
        "labels",
        Column("guild_id", BigInteger, primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("fingerprint", Text, primary_key=True),
        Column("author_id", BigInteger, nullable=False),
        Column("text", Text, nullable=False),
        Column("label", Text, nullable=False),
        Column("moderator_id", BigInteger, nullable=False),
        Column("source", Text, nullable=False),
        Column("precedent", Boolean, nullable=False),
        Column("decided_at", moment, nullable=False),
        Index("labels_by_age", "decided_at"),
    )
    op.create_table(
        "insults",
        Column("guild_id", BigInteger, primary_key=True),
        Column("author_id", BigInteger, primary_key=True),
        Column("target_id", BigInteger, primary_key=True),
        Column("message_id", BigInteger, primary_key=True),
        Column("expires_at", moment, nullable=False),
        Index("insults_by_age", "expires_at"),
    )
    op.create_table(
        "jobs",
        Column("name", Text, primary_key=True),
        Column("done_at", moment),
        Column("holder", Text),
        Column("held_until", moment),
    )
    op.create_table(
        "tallies",
        Column("guild_id", BigInteger, primary_key=True),
        Column("day", Date, primary_key=True),
        Column("name", Text, primary_key=True),
        Column("total", BigInteger, nullable=False),
        Index("tallies_by_age", "day"),
    )
