"""Each guild's settings and lexicon, and the log of who changed them."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import delete, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from chatref.bot.settings import GuildSettings
from chatref.bot.store.database import Database
from chatref.bot.store.schema import changes, entries, guilds
from chatref.engine.entry_files import MAX_ENTRIES
from chatref.engine.errors import ChatrefError
from chatref.engine.labels import Label
from chatref.engine.request import Entry


class Change(NamedTuple):
    moderator_id: int
    summary: str
    made_at: datetime


def fold(term: str) -> str:
    """Terms that differ only in case or spacing are one entry."""
    return " ".join(term.casefold().split())


class GuildStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def settings(self, guild_id: int) -> GuildSettings:
        rows = await self._database.rows(select(guilds.c.settings).filter_by(guild_id=guild_id))
        return GuildSettings.model_validate(rows[0].settings if rows else {})

    async def change(
        self, guild_id: int, fields: Mapping[str, Any], moderator_id: int, summary: str, now: datetime
    ) -> None:
        async with self._database.write(guild_id) as connection:
            await self._log(connection, guild_id, Change(moderator_id, summary, now))
            stored = await connection.scalar(select(guilds.c.settings).filter_by(guild_id=guild_id)) or {}
            changed = GuildSettings.model_validate(fields).model_dump(mode="json", include=set(fields))
            await connection.execute(
                update(guilds).filter_by(guild_id=guild_id), {"settings": stored | changed}
            )

    async def entries(self, guild_id: int) -> tuple[Entry, ...]:
        rows = await self._database.rows(select(entries).filter_by(guild_id=guild_id).order_by("folded"))
        return tuple(Entry(row.term, row.kind, Label(row.label) if row.label else None) for row in rows)

    async def change_entries(
        self, guild_id: int, add: Sequence[Entry], remove: str, moderator_id: int, summary: str, now: datetime
    ) -> None:
        """All or nothing. An added term replaces the entry that it already had."""
        rows = {
            fold(e.term): {"guild_id": guild_id, "term": e.term, "kind": e.kind, "label": e.label}
            for e in add
        }
        async with self._database.write(guild_id) as connection:
            await self._log(connection, guild_id, Change(moderator_id, summary, now))
            if remove:
                await connection.execute(delete(entries).filter_by(guild_id=guild_id, folded=fold(remove)))
            if rows:
                insert = self._database.insert(entries)
                upsert = insert.on_conflict_do_update(
                    index_elements=list(entries.primary_key),
                    set_={name: insert.excluded[name] for name in ("term", "kind", "label")},
                )
                await connection.execute(upsert, [row | {"folded": folded} for folded, row in rows.items()])
                count = select(func.count()).select_from(entries).filter_by(guild_id=guild_id)
                if (await connection.scalar(count) or 0) > MAX_ENTRIES:
                    raise ChatrefError(f"A server can have {MAX_ENTRIES:,} entries. Nothing was added.")

    async def changes(self, guild_id: int, limit: int, offset: int = 0) -> list[Change]:
        query = select(*changes.c[Change._fields]).filter_by(guild_id=guild_id)
        rows = await self._database.rows(query.order_by(changes.c.number.desc()).limit(limit).offset(offset))
        return [Change(*row) for row in rows]

    async def departures(self) -> dict[int, datetime | None]:
        """Every guild that has data here, with when the bot left it."""
        rows = await self._database.rows(select(guilds.c.guild_id, guilds.c.left_at))
        return {row.guild_id: row.left_at for row in rows}

    async def mark_left(self, guild_ids: Collection[int], left_at: datetime | None) -> None:
        async with self._database.write() as connection:
            for guild_id in guild_ids:
                await self._database.enrol(connection, guild_id)
                await connection.execute(update(guilds).filter_by(guild_id=guild_id), {"left_at": left_at})

    async def _log(self, connection: AsyncConnection, guild_id: int, change: Change) -> None:
        await self._database.enrol(connection, guild_id)
        last = await connection.scalar(select(func.max(changes.c.number)).filter_by(guild_id=guild_id))
        await connection.execute(
            changes.insert(), {"guild_id": guild_id, "number": (last or 0) + 1, **change._asdict()}
        )
