"""Deleting what a member, a guild or the calendar says must go."""

from datetime import datetime

from sqlalchemy import delete, false, or_, select, true

from chatref.bot.case import Case, Origin
from chatref.bot.store.cases import CaseStore
from chatref.bot.store.database import Database
from chatref.bot.store.schema import cases, insults, labels, metadata, quotes, tallies

_BATCH = 500


class Erasure:
    def __init__(self, database: Database, case_store: CaseStore) -> None:
        self._database, self._cases = database, case_store

    async def member(self, guild_id: int, author_id: int) -> list[Case]:
        """Erase a member's words in one guild, and return the cases that held them. Strikes stay."""
        own = {"guild_id": guild_id, "author_id": author_id}
        changed = []
        async with self._cases.ledger(guild_id) as ledger:
            connection = ledger.connection
            appealed = select(cases.c.number).filter_by(**own).where(cases.c.appeal.is_not(None))
            for number in list(
                await connection.scalars(select(quotes.c.number).filter_by(**own).union(appealed))
            ):
                case = await ledger.get(number)
                case.erase(author_id)
                await ledger.save(case, quotes_changed=True)
                changed.append(case)
            await connection.execute(delete(labels).filter_by(**own))
            involved = or_(insults.c.author_id == author_id, insults.c.target_id == author_id)
            await connection.execute(delete(insults).where(insults.c.guild_id == guild_id, involved))
        await self._database.scrub()
        return changed

    async def guild(self, guild_id: int) -> None:
        async with self._database.write(guild_id) as connection:
            for table in metadata.tables.values():
                if "guild_id" in table.c:
                    await connection.execute(delete(table).filter_by(guild_id=guild_id))
        await self._database.scrub()

    async def old_text(self, before: datetime) -> None:
        due = select(cases.c.guild_id, cases.c.number).where(
            cases.c.erased == false(), cases.c.created_at < before
        )
        while rows := await self._database.rows(due.limit(_BATCH)):
            for guild_id, number in rows:
                async with self._cases.ledger(guild_id) as ledger:
                    case = await ledger.get(number)
                    case.erase()
                    await ledger.save(case, quotes_changed=True, settled=case.settled)
        async with self._database.write() as connection:
            # That a member may have been at risk is not kept at all.
            await connection.execute(
                delete(cases).where(cases.c.origin == Origin.WELFARE, cases.c.created_at < before)
            )

    async def old_labels(self, before: datetime) -> set[int]:
        """Returns the guilds that lost some."""
        async with self._database.write() as connection:
            gone = delete(labels).where(labels.c.decided_at < before).returning(labels.c.guild_id)
            return set(await connection.scalars(gone))

    async def old_records(self, before: datetime, now: datetime) -> None:
        async with self._database.write() as connection:
            await connection.execute(
                delete(cases).where(cases.c.erased == true(), cases.c.created_at < before)
            )
            await connection.execute(delete(tallies).where(tallies.c.day < before.date()))
            await connection.execute(delete(insults).where(insults.c.expires_at < now))
