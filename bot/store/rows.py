"""Cases as rows, for reading and writing many in one statement."""

from collections.abc import Collection, Iterable
from functools import cache
from itertools import cycle
from typing import Any

from sqlalchemy import Select, Text, and_, bindparam, cast, or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from chatref.bot.case import Case
from chatref.bot.store.bulk import put
from chatref.bot.store.database import Database
from chatref.bot.store.schema import cases, guilds

Key = tuple[int, int]  # A guild, and a case's number there.

_COPIED = ("author_id", "origin", "status", "predicted", "label", "strike", "urgency", "settled", "erased")
_LOOKUP_SIZES = (1, 4, 16, 64)  # Lists of keys are padded, so that few statements are ever compiled.
# pydantic reads and writes JSON text faster than it does dictionaries.
RECORD = cast(cases.c.record, Text).label("record")


def _columns(case: Case) -> dict[str, Any]:
    return {name: getattr(case, name) for name in (*_COPIED, "occurred_at", "created_at")} | {
        "appeal": (case.appeal.outcome or "waiting") if case.appeal else None,
        "record": case.model_dump_json(),
    }


def key_columns(case: Case) -> dict[str, Any]:
    return {"guild_id": case.guild_id, "number": case.number}


def quote_rows(case: Case) -> list[dict[str, Any]]:
    quoted = {(remark.message_id, ""): remark.author_id for remark in case.context}
    for exhibit in () if case.erased else case.exhibits:
        quoted |= {(message_id, exhibit.digest): case.author_id for message_id in exhibit.message_ids}
    return [
        key_columns(case) | {"message_id": m, "digest": d, "author_id": a} for (m, d), a in quoted.items()
    ]


async def load(connection: AsyncConnection, keys: Collection[Key]) -> dict[Key, Case]:
    found: dict[Key, Case] = {}
    ordered = sorted(keys)
    for start in range(0, len(ordered), _LOOKUP_SIZES[-1]):
        wanted = ordered[start : start + _LOOKUP_SIZES[-1]]
        size = next(size for size in _LOOKUP_SIZES if size >= len(wanted))
        values: dict[str, int] = {}
        for at, (guild_id, number) in zip(range(size), cycle(wanted)):
            values |= {f"guild{at}": guild_id, f"case{at}": number}
        for case in map(Case.model_validate_json, await connection.scalars(_lookup(size), values)):
            found[case.guild_id, case.number] = case
    return found


@cache
def _lookup(size: int) -> Select[Any]:
    """SQLite would read the whole table for `(guild_id, number) IN (...)`."""
    pairs = (
        and_(cases.c.guild_id == bindparam(f"guild{at}"), cases.c.number == bindparam(f"case{at}"))
        for at in range(size)
    )
    return select(RECORD).where(or_(*pairs))


async def insert(connection: AsyncConnection, fresh: Iterable[Case]) -> None:
    await put(connection, cases, [key_columns(case) | _columns(case) for case in fresh])


async def rewrite(connection: AsyncConnection, changed: Iterable[Case]) -> None:
    """For cases that this transaction has read."""
    await put(connection, cases, [key_columns(case) | _columns(case) for case in changed], "replace")


async def lock(database: Database, connection: AsyncConnection, guild_ids: Collection[int]) -> dict[int, int]:
    """What `Database.write` does for one guild, in an order that cannot deadlock. Returns their last cases."""
    query = select(guilds.c.guild_id, guilds.c.last_case).where(guilds.c.guild_id.in_(guild_ids))
    query = query.order_by(guilds.c.guild_id).with_for_update()
    while True:
        found = {row.guild_id: row.last_case for row in await connection.execute(query)}
        if not (missing := sorted(set(guild_ids) - found.keys())):
            return found
        for guild_id in missing:
            await database.enrol(connection, guild_id)
