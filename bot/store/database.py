"""Connections, transactions and migrations."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from alembic import command
from alembic.config import Config as AlembicConfig
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Executable, Table, event, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, InvalidRequestError, OperationalError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from chatref.bot.store.schema import guilds
from chatref.engine.errors import ChatrefError

FILE_NAME = "chatref.db"
_DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgresql": "postgresql+asyncpg",
    "postgres": "postgresql+asyncpg",
}
_MIGRATION_LOCK = 0x63686174  # Any number that every process agrees on.
_BUSY_SECONDS = 15


def database_url(configured: str, data_dir: Path) -> URL:
    if not configured:
        return URL.create(_DRIVERS["sqlite"], database=str(data_dir / FILE_NAME))
    try:
        url = make_url(configured)
        return url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (ArgumentError, KeyError, ValueError):
        raise ChatrefError("bot.database_url: not a sqlite:// or postgresql:// URL") from None


class Database:
    def __init__(self, engine: AsyncEngine) -> None:
        self.engine = engine
        self.sqlite = engine.dialect.name == "sqlite"
        self._writers = WeakValueDictionary[int | None, asyncio.Lock]()

    @classmethod
    async def open(cls, url: URL) -> "Database":
        """Connect, and bring the tables up to date."""
        try:
            # Parameters are members' words, and must stay out of error messages. A server may restart.
            remote = url.get_backend_name() != "sqlite"
            database = cls(create_async_engine(url, hide_parameters=True, pool_pre_ping=remote))
        except (ImportError, InvalidRequestError):
            raise ChatrefError(
                "PostgreSQL needs asyncpg. In Chatref's folder, run: pip install '.[postgres]'"
            ) from None
        try:
            if database.sqlite:
                Path(url.database or "").parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                event.listen(database.engine.sync_engine, "connect", _tune_sqlite)
                await _write_ahead(database.engine)
            async with database.engine.begin() as connection:
                await connection.run_sync(_migrate)
        except Exception as error:  # asyncpg's refusals to connect are not wrapped by SQLAlchemy.
            await database.close()
            reason = "a newer Chatref wrote it" if isinstance(error, CommandError) else None
            reason = reason or str(getattr(error, "orig", error))
            raise ChatrefError(f"Cannot open the database {url.render_as_string()}: {reason}") from error
        return database

    async def close(self) -> None:
        await self.engine.dispose()

    async def rows(self, query: Executable) -> Sequence[Any]:
        async with self.engine.connect() as connection:
            return (await connection.execute(query)).all()

    @asynccontextmanager
    async def write(self, guild_id: int | None = None) -> AsyncIterator[AsyncConnection]:
        """A transaction. Those of one guild run one at a time, whichever process they are in."""
        # SQLite has one writer, and waiting here is fairer than its busy handler. On PostgreSQL, waiting
        # here keeps one guild's raid from taking every connection of the pool.
        writer = self._writers.setdefault(None if self.sqlite else guild_id, asyncio.Lock())
        async with writer, self.engine.begin() as connection:
            if guild_id is not None and self.sqlite:
                # Its driver would begin at the first write, after what was read could have changed.
                await connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif guild_id is not None:
                await self.enrol(connection, guild_id)
                await connection.execute(
                    select(guilds.c.guild_id).where(guilds.c.guild_id == guild_id).with_for_update()
                )
            yield connection

    async def enrol(self, connection: AsyncConnection, guild_id: int) -> None:
        row = {"guild_id": guild_id, "settings": {}, "last_case": 0}
        await connection.execute(self.insert(guilds).on_conflict_do_nothing(), row)

    def insert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that can say what to do on a conflict."""
        return sqlite.insert(table) if self.sqlite else postgresql.insert(table)

    async def scrub(self) -> None:
        """Erased text would otherwise linger in SQLite's write-ahead log."""
        if self.sqlite:
            async with self.write() as connection:
                await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def _tune_sqlite(connection: Any, _record: object) -> None:
    cursor = connection.cursor()
    for pragma in (f"busy_timeout = {_BUSY_SECONDS * 1000}", "synchronous = NORMAL", "secure_delete = ON"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


async def _write_ahead(engine: AsyncEngine) -> None:
    """The file keeps this mode. SQLite does not wait for the lock that the switch needs, so we do."""
    deadline = time.monotonic() + _BUSY_SECONDS
    async with engine.connect() as connection:
        while True:
            try:
                await connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                return
            except OperationalError as error:
                if "locked" not in str(error.orig) or time.monotonic() > deadline:
                    raise
            await asyncio.sleep(0.05)


def _migrate(connection: Connection) -> None:
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # Its driver opens no transaction for CREATE TABLE.
    else:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
    config = AlembicConfig(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    command.upgrade(config, "head")
