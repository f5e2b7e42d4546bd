"""The tables. A change here needs a migration in migrations/versions."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)


class Moment(TypeDecorator[datetime]):
    """An aware time. SQLite drops the zone, so it is stored in UTC."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.astimezone(UTC) if value else None

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.replace(tzinfo=value.tzinfo or UTC) if value else None


metadata = MetaData()

guilds = Table(
    "guilds",
    metadata,
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("settings", JSON, nullable=False),
    Column("last_case", Integer, nullable=False),
    Column("left_at", Moment),
)

entries = Table(
    "entries",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("folded", Text, primary_key=True),
    Column("term", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("label", Text),
)

changes = Table(
    "changes",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("moderator_id", BigInteger, nullable=False),
    Column("summary", Text, nullable=False),
    Column("made_at", Moment, nullable=False),
)

# `record` is the whole case. The other columns repeat the parts of it that are searched.
cases = Table(
    "cases",
    metadata,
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
    Column("occurred_at", Moment, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("record", JSON, nullable=False),
    Index("cases_by_author", "author_id", "guild_id", "number"),
    Index("cases_by_day", "guild_id", "created_at"),
    Index("cases_by_age", "erased", "created_at"),
    Index("cases_by_origin", "origin", "created_at"),
    Index("cases_by_urgency", "guild_id", "urgency"),
    Index("cases_by_progress", "settled"),
    Index("cases_by_wait", "status", "urgency", "created_at"),
)

# The messages that a case quotes. Context has an empty digest.
quotes = Table(
    "quotes",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("message_id", BigInteger, primary_key=True),
    Column("digest", Text, primary_key=True),
    Column("author_id", BigInteger, nullable=False),
    Index("quotes_by_message", "message_id", "guild_id", "number", "digest"),
    Index("quotes_by_author", "author_id", "guild_id", "number"),
)

labels = Table(
    "labels",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("fingerprint", Text, primary_key=True),
    Column("author_id", BigInteger, nullable=False),
    Column("text", Text, nullable=False),
    Column("label", Text, nullable=False),
    Column("moderator_id", BigInteger, nullable=False),
    Column("source", Text, nullable=False),
    Column("precedent", Boolean, nullable=False),
    Column("decided_at", Moment, nullable=False),
    Index("labels_by_age", "decided_at"),
)

# Who insulted whom, without the words, for as long as a strike would count.
insults = Table(
    "insults",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("author_id", BigInteger, primary_key=True),
    Column("target_id", BigInteger, primary_key=True),
    Column("message_id", BigInteger, primary_key=True),
    Column("expires_at", Moment, nullable=False),
    Index("insults_by_age", "expires_at"),
)

# Scheduled jobs. `holder` has the job until `held_until`, and renews that while it works.
jobs = Table(
    "jobs",
    metadata,
    Column("name", Text, primary_key=True),
    Column("done_at", Moment),
    Column("holder", Text),
    Column("held_until", Moment),
)

# Messages a day: by label, and under `degraded` and `skipped`.
tallies = Table(
    "tallies",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("day", Date, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("total", BigInteger, nullable=False),
    Index("tallies_by_age", "day"),
)
