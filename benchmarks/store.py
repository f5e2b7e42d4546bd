"""What the bot's usual queries cost as the number of stored cases grows.

    python benchmarks/store.py [--sizes 100000 1000000] [--database-url URL]

The cases are spread over 100 guilds, one of which has half of them, and over a year. A member has four on
average. Those of the last 90 days still have their text and quotes. A URL must name an empty database.
"""

import argparse
import asyncio
import random
import statistics
import sys
import time
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import func, select, text, update

from chatref.bot.case import Case, Kind, Origin, Source, State
from chatref.bot.posts import Post
from chatref.bot.store import Store, schema
from chatref.bot.store.database import Database, database_url
from chatref.bot.store.filing import drafts
from chatref.engine.labels import Label
from chatref.engine.verdict import Certainty, Verdict

GUILDS = 100
BIG_GUILD = 1
NOW = datetime.now(UTC)
VERDICT = Verdict(Label.THREAT, 0.97, {Label.THREAT: 0.97}, Certainty.SURE, "benchmark")

# Case `i` quotes message `i`. The database makes the rows itself, which is many times faster than sending
# them. Every record is one case's, with its own guild and number.
_ROWS = """
WITH RECURSIVE serial(i) AS (SELECT {first} UNION ALL SELECT i + 1 FROM serial WHERE i < {last}),
made AS (
    SELECT i, CASE WHEN i % 2 = 0 THEN {big} ELSE 2 + i / 8 % {others} END AS guild, i / 8 * 2 + i % 2 AS author,
    i / 8 % 365 AS days FROM serial
)
"""
_CASES = """
INSERT INTO cases (guild_id, number, author_id, origin, status, predicted, label, strike, urgency, settled,
    erased, occurred_at, created_at, record)
SELECT guild, i, author, 'engine', CASE WHEN i % 10 = 4 THEN 'dismissed' ELSE 'open' END, 'threat', 'threat',
    i % 10 <> 4, CASE WHEN days < 7 AND i % 5 = 0 THEN 70 END, true, days >= 90, {moment}, {moment}, {record}
FROM made
"""
_QUOTES = """
INSERT INTO quotes (guild_id, number, message_id, digest, author_id)
SELECT guild, i, i, 'digest', author FROM made WHERE days < 90
"""


def post(author_id: int, message_id: int, guild_id: int = BIG_GUILD) -> Post:
    words = "i will find where you live"
    return Post(guild_id, (1,), (message_id,), author_id, "name", frozenset(), Source.MESSAGE, words, NOW)


def new_case(about: Post) -> Case:
    case = Case(
        guild_id=about.guild_id,
        number=0,
        author_id=about.author_id,
        author_name=about.author_name,
        origin=Origin.ENGINE,
        occurred_at=NOW,
        created_at=NOW,
        exhibits=[about.exhibit(VERDICT)],
    )
    case.add(Kind.DELETE, State.DONE)
    return case


async def fill(database: Database, first: int, last: int) -> None:
    tail = new_case(post(1, 1)).model_dump_json(exclude={"guild_id", "number"}, exclude_defaults=True)[1:]
    record = """'{"guild_id": ' || guild || ', "number": ' || i || ', ' || :tail"""
    moment = "datetime('now', -days || ' days')"
    if not database.sqlite:
        record, moment = f"CAST({record} AS json)", "now() - days * interval '1 day'"
    rows = _ROWS.format(first=first, last=last, big=BIG_GUILD, others=GUILDS - 1)
    async with database.write() as connection:
        for guild_id in range(1, GUILDS + 1):
            await database.enrol(connection, guild_id)
        if database.sqlite:
            await connection.execute(text("PRAGMA cache_size = -500000"))
        await connection.execute(text(rows + _CASES.format(moment=moment, record=record)), {"tail": tail})
        await connection.execute(text(rows + _QUOTES))
        if not database.sqlite:
            await connection.execute(text("ANALYZE"))  # As its autovacuum would.
    await database.close()  # The queries start on fresh connections, with the usual settings.


def queries(store: Store, size: int, serial: "count[int]") -> dict[str, Callable[[], Awaitable[object]]]:
    cases, chance = store.cases, random.Random(0)

    def number() -> int:
        """Of a case in the big guild."""
        return 2 * chance.randrange(1, size // 2)

    def author() -> int:
        return number() // 8 * 2

    async def file(messages: int) -> None:
        posts = [post(author(), next(serial), 1 + at % GUILDS) for at in range(messages)]
        async with drafts(
            store.database, posts, NOW - timedelta(hours=1), NOW - timedelta(days=30)
        ) as ledgers:
            for one in posts:
                await ledgers[one.guild_id].save(new_case(one), settled=True)

    def settle(case: Case) -> None:
        case.settled = True

    return {
        "File one message": lambda: file(1),
        "File 50 messages together": lambda: file(50),
        "Record an action": lambda: cases.amend(BIG_GUILD, number(), settle),
        "Read a case": lambda: cases.get(BIG_GUILD, number()),
        "Read 20 for a group's card": lambda: cases.many(BIG_GUILD, [number() for _ in range(20)]),
        "A message's cases": lambda: cases.about(BIG_GUILD, number()),
        "A member's history, for a card": lambda: cases.history(new_case(post(author(), 1))),
        "A member's cases in all guilds": lambda: cases.of(author()),
        "A page of the queue": lambda: cases.queue(BIG_GUILD, 20),
        "The latest 200 dismissals": lambda: cases.dismissed(BIG_GUILD, 200),
        "Unfinished cases, each minute": cases.unsettled,
        "Stale reviews, each hour": lambda: cases.stale(NOW - timedelta(days=7)),
        "30 days' statistics": lambda: store.statistics.figures(BIG_GUILD, NOW - timedelta(days=30)),
    }


async def measure(url: str, folder: Path, sizes: list[int], repeats: int) -> None:
    store = Store(await Database.open(database_url(url, folder)))
    table: dict[str, list[float]] = {}
    serial = count(10 * max(sizes))  # For new messages.
    try:
        if (await store.database.rows(select(func.count()).select_from(schema.guilds)))[0][0]:
            sys.exit("The database is not empty.")
        for stored, size in zip([0, *sizes], sizes, strict=False):
            await fill(store.database, stored + 1, size)
            async with store.database.write() as connection:  # New cases stay clear of the next filling.
                await connection.execute(update(schema.guilds).values(last_case=max(sizes) + size))
            for name, query in queries(store, size, serial).items():
                await query()
                seconds = []
                for _ in range(repeats):
                    started = time.perf_counter()
                    await query()
                    seconds.append(time.perf_counter() - started)
                table.setdefault(name, []).append(statistics.median(seconds))
    finally:
        await store.database.close()
    print(f"{'Median ms, by cases stored':34}" + "".join(f"{size:>12,}" for size in sizes))
    for name, medians in table.items():
        print(f"{name:34}" + "".join(f"{median * 1_000:12.1f}" for median in medians))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--repeats", type=int, default=15)
    parser.add_argument("--database-url", default="", help="Default: a temporary SQLite file.")
    options = parser.parse_args()
    with TemporaryDirectory(prefix="chatref-store-") as folder:
        asyncio.run(measure(options.database_url, Path(folder), sorted(set(options.sizes)), options.repeats))


if __name__ == "__main__":
    main()
