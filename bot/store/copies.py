"""Whole copies of a SQLite database that may be in use: to a file, or into PostgreSQL."""

import asyncio
import sqlite3
from contextlib import AsyncExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL, func, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

from chatref.bot.store.database import Database
from chatref.bot.store.schema import metadata
from chatref.engine.errors import ChatrefError

_BATCH = 1_000


def back_up(source: Path, target: Path) -> None:
    """One moment's state, in one file that only its owner can read. It appears whole or not at all."""
    if not source.is_file():
        raise ChatrefError(f"There is no database at {source}.")
    if target.exists():
        raise ChatrefError(f"{target} already exists. Name a new file.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder) / target.name
            draft.touch(0o600)
            with (
                closing(sqlite3.connect(source, timeout=30)) as live,
                closing(sqlite3.connect(draft)) as copy,
            ):
                live.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
                if copy.execute("PRAGMA quick_check").fetchall() != [("ok",)]:
                    raise ChatrefError(f"{source} is damaged, so no copy was made.")
                if not copy.execute("SELECT 1 FROM sqlite_master WHERE name = 'cases'").fetchall():
                    raise ChatrefError(f"{source} is not a Chatref database.")
            draft.rename(target)
    except (OSError, sqlite3.Error) as error:
        raise ChatrefError(f"{source} was not copied: {error}") from error


async def copy_into(source: Path, url: URL) -> dict[str, int]:
    """All or nothing, into a database with no rows. Returns the rows of each table."""
    if url.get_backend_name() != "postgresql":
        raise ChatrefError("The target must be a postgresql:// URL. For a file, use `chatref db backup`.")
    if not source.is_file():
        raise ChatrefError(f"There is no database at {source}.")
    try:
        async with AsyncExitStack() as stack:
            # Beside the source, so that members' words never leave an encrypted folder.
            snapshot = Path(stack.enter_context(TemporaryDirectory(dir=source.parent))) / "snapshot.db"
            await asyncio.to_thread(back_up, source, snapshot)
            old = await Database.open(URL.create("sqlite+aiosqlite", database=str(snapshot)))
            stack.push_async_callback(old.close)
            new = await Database.open(url)
            stack.push_async_callback(new.close)
            async with old.engine.connect() as reader, new.write() as writer:
                return await _copy(reader, writer)
    except (DBAPIError, OSError) as error:
        # The driver's own message may quote a row.
        reason = type(error.orig).__name__ if isinstance(error, DBAPIError) else error
        raise ChatrefError(f"Nothing was copied: {reason}") from None


async def _copy(reader: AsyncConnection, writer: AsyncConnection) -> dict[str, int]:
    counts = {}
    for table in metadata.sorted_tables:
        total = select(func.count()).select_from(table)
        if await writer.scalar(total):
            raise ChatrefError(f"The target already has rows in {table.name}, so nothing was copied.")
        async for rows in (await reader.stream(select(table))).mappings().partitions(_BATCH):
            await writer.execute(table.insert(), [dict(row) for row in rows])
        counts[table.name] = await writer.scalar(total) or 0
    return counts
