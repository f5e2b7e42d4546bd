"""Cases. Every query that takes a case number takes its guild too."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, delete, false, func, select, true, update
from sqlalchemy.ext.asyncio import AsyncConnection

from chatref.bot.case import Case, Origin, Status, no_such_case
from chatref.bot.store.amendments import Amendments, Change
from chatref.bot.store.database import Database
from chatref.bot.store.rows import RECORD, insert, key_columns, quote_rows, rewrite
from chatref.bot.store.schema import cases, guilds, insults, quotes
from chatref.engine.labels import MILD, SEVERE, Label

MAX_NUMBER = 2**31 - 1


class Brief(NamedTuple):
    """A line of a member's history."""

    number: int
    label: Label
    status: Status
    strike: bool
    created_at: datetime


class Ledger:
    """One guild's cases, inside one transaction."""

    def __init__(self, database: Database, connection: AsyncConnection, guild_id: int) -> None:
        self._database, self.connection, self.guild_id = database, connection, guild_id

    async def get(self, number: int) -> Case:
        found = await self._load(_one(self.guild_id, number))
        if not found:
            raise no_such_case(number)
        return found[0]

    async def about(self, message_id: int) -> list[Case]:
        return await self._load(_about(self.guild_id, message_id))

    async def since(self, author_id: int, moment: datetime) -> list[Case]:
        return await self._load(_of(author_id, self.guild_id).where(cases.c.occurred_at > moment))

    async def strikes(self, case: Case, label: Label, since: datetime) -> list[datetime]:
        """When the member's other live strikes were earned. Mild ones never count towards a severe class."""
        query = select(cases.c.occurred_at).where(
            cases.c.author_id == case.author_id,
            cases.c.guild_id == self.guild_id,
            cases.c.number != case.number,
            cases.c.strike == true(),
            cases.c.label.in_(SEVERE if label.severe else MILD),
            cases.c.created_at > since,
        )
        return list(await self.connection.scalars(query))

    async def count_insult(
        self, author_id: int, target_id: int, message_id: int, now: datetime, expiry: datetime, limit: int
    ) -> bool:
        """Whether this insult reaches the limit. The count then starts again."""
        pair = {"guild_id": self.guild_id, "author_id": author_id, "target_id": target_id}
        row = pair | {"message_id": message_id, "expires_at": expiry}
        await self.connection.execute(self._database.insert(insults).on_conflict_do_nothing(), row)
        live = select(func.count()).select_from(insults).filter_by(**pair).where(insults.c.expires_at > now)
        if (await self.connection.scalar(live) or 0) < limit:
            return False
        await self.connection.execute(delete(insults).filter_by(**pair))
        return True

    async def save(self, case: Case, *, quotes_changed: bool = False, settled: bool = False) -> None:
        """Store a case. A new one, numbered 0, is given the guild's next number."""
        case.revision += 1
        case.settled = settled
        if case.number:
            await rewrite(self.connection, [case])
        else:
            await self._database.enrol(self.connection, self.guild_id)
            counted = await self.connection.execute(
                update(guilds)
                .where(guilds.c.guild_id == self.guild_id)
                .values(last_case=guilds.c.last_case + 1)
                .returning(guilds.c.last_case)
            )
            case.number = counted.scalar_one()
            await insert(self.connection, [case])
        if quotes_changed:
            await self._index(case)

    async def _index(self, case: Case) -> None:
        if case.revision > 1:
            await self.connection.execute(delete(quotes).filter_by(**key_columns(case)))
        if rows := quote_rows(case):
            await self.connection.execute(quotes.insert(), rows)

    async def _load(self, query: Select[Any]) -> list[Case]:
        return [Case.model_validate_json(record) for record in await self.connection.scalars(query)]


class CaseStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._amendments = Amendments(database)

    @asynccontextmanager
    async def ledger(self, guild_id: int) -> AsyncIterator[Ledger]:
        async with self._database.write(guild_id) as connection:
            yield Ledger(self._database, connection, guild_id)

    @asynccontextmanager
    async def edit(self, guild_id: int, number: int) -> AsyncIterator[Case]:
        """The case as it stands, saved afterwards unless the block raises."""
        async with self.ledger(guild_id) as ledger:
            case = await ledger.get(number)
            yield case
            await ledger.save(case)

    async def amend(self, guild_id: int, number: int, change: Change) -> Case:
        """`edit` for a raid, in a transaction shared with others. `change` must be safe to repeat."""
        return await self._amendments.make((guild_id, number), change)

    async def get(self, guild_id: int, number: int) -> Case | None:
        return next(iter(await self._load(_one(guild_id, number))), None)

    async def many(self, guild_id: int, numbers: Sequence[int]) -> list[Case]:
        return await self._load(_all(guild_id).where(cases.c.number.in_(numbers)).order_by(cases.c.number))

    async def about(self, guild_id: int, message_id: int) -> list[Case]:
        """The cases in which a message was judged, newest first."""
        return await self._load(_about(guild_id, message_id))

    async def of(self, author_id: int, guild_id: int | None = None, limit: int = 50) -> list[Case]:
        """A member's latest cases. Without a guild, for that member's own eyes only."""
        return await self._load(_of(author_id, guild_id).limit(limit))

    async def history(self, case: Case) -> list[Brief]:
        """The member's other offence cases, newest first."""
        query = _of(case.author_id, case.guild_id).where(
            cases.c.number != case.number, cases.c.origin != Origin.WELFARE
        )
        rows = await self._database.rows(query.with_only_columns(*cases.c[Brief._fields]).limit(100))
        return [Brief(r.number, Label(r.label), Status(r.status), r.strike, r.created_at) for r in rows]

    async def queue(self, guild_id: int, limit: int, offset: int = 0) -> tuple[list[Case], int]:
        """What waits for a moderator, most urgent first, and how many there are in all."""
        waiting = _all(guild_id).where(cases.c.urgency > 0)
        page = waiting.order_by(cases.c.urgency.desc(), cases.c.number).limit(limit).offset(offset)
        (total,) = await self._database.rows(waiting.with_only_columns(func.count()).select_from(cases))
        return await self._load(page), total[0]

    async def dismissed(self, guild_id: int, limit: int) -> list[Case]:
        query = _all(guild_id).where(cases.c.status == Status.DISMISSED, cases.c.origin == Origin.ENGINE)
        return await self._load(query.order_by(cases.c.number.desc()).limit(limit))

    async def unsettled(self) -> list[tuple[int, int]]:
        return await self._keys(cases.c.settled == false())

    async def stale(self, before: datetime) -> list[tuple[int, int]]:
        return await self._keys(
            cases.c.status == Status.OPEN, cases.c.urgency > 0, cases.c.created_at < before
        )

    async def _keys(self, *conditions: ColumnElement[bool]) -> list[tuple[int, int]]:
        rows = await self._database.rows(select(cases.c.guild_id, cases.c.number).where(*conditions))
        return [(row.guild_id, row.number) for row in rows]

    async def _load(self, query: Select[Any]) -> list[Case]:
        return [Case.model_validate_json(row.record) for row in await self._database.rows(query)]


def _all(guild_id: int) -> Select[Any]:
    return select(RECORD).where(cases.c.guild_id == guild_id)


def _one(guild_id: int, number: int) -> Select[Any]:
    return _all(guild_id).where(cases.c.number == (number if 0 < number <= MAX_NUMBER else 0))


def _of(author_id: int, guild_id: int | None) -> Select[Any]:
    query = select(RECORD).where(cases.c.author_id == author_id)
    if guild_id is None:
        return query.order_by(cases.c.created_at.desc())
    return query.where(cases.c.guild_id == guild_id).order_by(cases.c.number.desc())


def _about(guild_id: int, message_id: int) -> Select[Any]:
    numbers = select(quotes.c.number).where(
        quotes.c.message_id == message_id, quotes.c.guild_id == guild_id, quotes.c.digest != ""
    )
    return _all(guild_id).where(cases.c.number.in_(numbers)).order_by(cases.c.number.desc())
