"""Filing many posts of many guilds in one transaction, with a fixed number of statements."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import datetime

import sqlalchemy
from sqlalchemy import and_, select, true, update
from sqlalchemy.ext.asyncio import AsyncConnection

from chatref.bot.case import Case
from chatref.bot.posts import Post
from chatref.bot.store import rows
from chatref.bot.store.bulk import put
from chatref.bot.store.cases import Ledger
from chatref.bot.store.database import Database
from chatref.bot.store.schema import cases, guilds, quotes
from chatref.engine.labels import Label


class Draft(Ledger):
    """A ledger that answers from what was read ahead for some posts, and is written when all are filed."""

    def __init__(
        self, database: Database, connection: AsyncConnection, guild_id: int, last_case: int
    ) -> None:
        super().__init__(database, connection, guild_id)
        self.last_stored = self.last_case = last_case
        self.known: dict[int, Case] = {}  # By number.
        self.saved: dict[int, Case] = {}

    async def about(self, message_id: int) -> list[Case]:
        return [
            case
            for case in self._newest_first()
            if any(exhibit.digest and message_id in exhibit.message_ids for exhibit in case.exhibits)
        ]

    async def since(self, author_id: int, moment: datetime) -> list[Case]:
        return [c for c in self._newest_first() if c.author_id == author_id and c.occurred_at > moment]

    async def strikes(self, case: Case, label: Label, since: datetime) -> list[datetime]:
        return [
            other.occurred_at
            for other in self.known.values()
            if other.strike
            and other.author_id == case.author_id
            and other.number != case.number
            and other.label.severe == label.severe
            and other.created_at > since
        ]

    async def save(self, case: Case, *, quotes_changed: bool = False, settled: bool = False) -> None:
        case.revision += 1
        case.settled = settled
        if not case.number:
            case.number = self.last_case = self.last_case + 1
        self.known[case.number] = self.saved[case.number] = case

    def _newest_first(self) -> list[Case]:
        return [self.known[number] for number in sorted(self.known, reverse=True)]


@asynccontextmanager
async def drafts(
    database: Database, posts: Sequence[Post], since: datetime, strikes_since: datetime
) -> AsyncIterator[dict[int, Draft]]:
    """A ledger for each guild. It knows these posts' cases, and their authors' recent ones and strikes."""
    recent = cases.c.occurred_at > since
    struck = and_(cases.c.strike == true(), cases.c.created_at > strikes_since)
    # Neither query names the guilds, which would tempt the planner away from the narrow indexes.
    theirs = select(rows.RECORD).where(cases.c.author_id.in_({p.author_id for p in posts}), recent | struck)
    quoting = (
        select(rows.RECORD)
        .join_from(
            quotes, cases, and_(quotes.c.guild_id == cases.c.guild_id, quotes.c.number == cases.c.number)
        )
        .where(quotes.c.message_id.in_({post.message_ids[-1] for post in posts}), quotes.c.digest != "")
    )
    async with database.write() as connection:
        last_cases = await rows.lock(database, connection, {post.guild_id for post in posts})
        ledgers = {key: Draft(database, connection, key, last) for key, last in last_cases.items()}
        for case in map(Case.model_validate_json, await connection.scalars(theirs.union_all(quoting))):
            if case.guild_id in ledgers:
                ledgers[case.guild_id].known[case.number] = case
        yield ledgers
        await _write(connection, list(ledgers.values()))


async def _write(connection: AsyncConnection, ledgers: Sequence[Draft]) -> None:
    saved = [(case, case.number > ledger.last_stored) for ledger in ledgers for case in ledger.saved.values()]
    await rows.insert(connection, (case for case, new in saved if new))
    await rows.rewrite(connection, (case for case, new in saved if not new))
    # Filing only ever adds to what a case quotes.
    await put(connection, quotes, [row for case, _ in saved for row in rows.quote_rows(case)], "skip")
    if last_cases := {d.guild_id: d.last_case for d in ledgers if d.last_case > d.last_stored}:
        counted = update(guilds).where(guilds.c.guild_id.in_(list(last_cases)))
        await connection.execute(
            counted.values(
                last_case=sqlalchemy.case(
                    *((guilds.c.guild_id == key, last) for key, last in last_cases.items())
                )
            )
        )
