"""When each scheduled job was last done, and which process holds it now."""

from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, or_, select, update

from chatref.bot.store.database import Database
from chatref.bot.store.schema import jobs


class JobStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def done_at(self, name: str, now: datetime) -> datetime:
        """A job that is asked about for the first time counts from now."""
        query = select(jobs.c.done_at).filter_by(name=name)
        if not (rows := await self._database.rows(query)):
            await self._enrol(name, now)
            rows = await self._database.rows(query)
        done: datetime = rows[0].done_at or now
        return done

    async def claim(self, name: str, holder: str, due: datetime, now: datetime, until: datetime) -> bool:
        """True for one caller, unless the run that was due has been done or another lease still holds."""
        await self._enrol(name, None)
        undone = or_(jobs.c.done_at.is_(None), jobs.c.done_at < due)
        free = or_(jobs.c.held_until.is_(None), jobs.c.held_until < now)
        return await self._set(name, undone & free, holder=holder, held_until=until)

    async def renew(self, name: str, holder: str, until: datetime) -> bool:
        return await self._set(name, jobs.c.holder == holder, held_until=until)

    async def release(self, name: str, holder: str, done_at: datetime | None) -> None:
        """Without `done_at`, the run stays due."""
        done = {"done_at": done_at} if done_at else {}
        await self._set(name, jobs.c.holder == holder, holder=None, held_until=None, **done)

    async def _enrol(self, name: str, done_at: datetime | None) -> None:
        async with self._database.write() as connection:
            insert = self._database.insert(jobs).on_conflict_do_nothing()
            await connection.execute(insert, {"name": name, "done_at": done_at})

    async def _set(self, name: str, condition: ColumnElement[bool], **values: Any) -> bool:
        async with self._database.write() as connection:
            changed = await connection.execute(update(jobs).where(jobs.c.name == name, condition), values)
            return changed.rowcount > 0
