"""Filing many posts of many guilds in one transaction, with a fixed number of statements."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, delete, select, true, update
from sqlalchemy.ext.asyncio import AsyncConnection

from chatref.bot.case import Case
from chatref.bot.posts import Post
from chatref.bot.store import rows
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
        self.struck: list[Any] = []  # The rows of the authors' cases that gave a strike.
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
        stored = (row for row in self.struck if row.number not in self.saved)
        return [
            other.occurred_at
            for other in (*stored, *(saved for saved in self.saved.values() if saved.strike))
            if other.author_id == case.author_id
            and other.number != case.number
            and Label(other.label).severe == label.severe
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
    database: Database, posts: Sequence[Post], since: datetime
) -> AsyncIterator[dict[int, Draft]]:
    """A ledger for each guild. It knows the cases about these posts, and their authors' after `since`."""
    async with database.write() as connection:
        last_cases = await rows.lock(database, connection, {post.guild_id for post in posts})
        ledgers = {key: Draft(database, connection, key, last) for key, last in last_cases.items()}
        await _read_ahead(connection, ledgers, posts, since)
        yield ledgers
        await _write(connection, list(ledgers.values()))


async def _read_ahead(
    connection: AsyncConnection, ledgers: dict[int, Draft], posts: Sequence[Post], since: datetime
) -> None:
    # No query names the guilds, which would tempt the planner away from the narrow indexes.
    members = {(post.guild_id, post.author_id) for post in posts}
    brief = cases.c["guild_id", "number", "author_id", "label", "strike", "occurred_at", "created_at"]
    theirs = select(*brief).where(
        cases.c.author_id.in_({author_id for _, author_id in members}),
        (cases.c.strike == true()) | (cases.c.occurred_at > since),
    )
    keys: set[rows.Key] = set()
    for row in await connection.execute(theirs):
        if (row.guild_id, row.author_id) in members:
            if row.strike:
                ledgers[row.guild_id].struck.append(row)
            if row.occurred_at > since:
                keys.add((row.guild_id, row.number))
    quoting = select(quotes.c.guild_id, quotes.c.number).where(
        quotes.c.message_id.in_({post.message_ids[-1] for post in posts}), quotes.c.digest != ""
    )
    keys.update((r.guild_id, r.number) for r in await connection.execute(quoting) if r.guild_id in ledgers)
    for (guild_id, number), case in (await rows.load(connection, keys)).items():
        ledgers[guild_id].known[number] = case


async def _write(connection: AsyncConnection, ledgers: Sequence[Draft]) -> None:
    saved = [(case, case.number > ledger.last_stored) for ledger in ledgers for case in ledger.saved.values()]
    if fresh := [case for case, new in saved if new]:
        await rows.insert(connection, fresh)
        await connection.execute(
            update(guilds).where(guilds.c.guild_id == bindparam("guild")),
            [{"guild": d.guild_id, "last_case": d.last_case} for d in ledgers if d.last_case > d.last_stored],
        )
    if grown := [case for case, new in saved if not new]:
        await rows.rewrite(connection, grown)
        await connection.execute(
            delete(quotes).filter_by(guild_id=bindparam("guild_id"), number=bindparam("number")),
            [rows.key_columns(case) for case in grown],
        )
    if quoted := [row for case, _ in saved for row in rows.quote_rows(case)]:
        await connection.execute(quotes.insert(), quoted)
