"""Writing many rows in one statement.

Python's sqlite3 gives up the interpreter several times for each row of an `executemany`, and in a raid
each of those is a wait behind the event loop and the engines.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from sqlalchemy import JSON, Table
from sqlalchemy.ext.asyncio import AsyncConnection

Conflict = Literal["fail", "skip", "replace"]

_MAX_PARAMETERS = 30_000  # Both databases stop at about 32,766.


async def put(
    connection: AsyncConnection, table: Table, rows: Sequence[Mapping[str, Any]], conflict: Conflict = "fail"
) -> None:
    """Every row has the same columns. A JSON column is given as text."""
    if not rows:
        return
    names, dialect = list(rows[0]), connection.dialect
    types = [table.c[name].type for name in names]
    encoders = [
        None if isinstance(t, JSON) else t.dialect_impl(dialect).bind_processor(dialect) for t in types
    ]
    head = f"INSERT INTO {table.name} ({', '.join(names)}) VALUES "
    tail = _on_conflict(table, names, conflict)
    values = [
        tuple(
            encode(row[name]) if encode else row[name] for name, encode in zip(names, encoders, strict=True)
        )
        for row in rows
    ]
    if dialect.name != "sqlite":  # asyncpg has no thread, and keeps one prepared statement for any count.
        places = ", ".join(f"${at + 1}" for at in range(len(names)))
        await connection.exec_driver_sql(f"{head}({places}){tail}", values)
        return
    step = _MAX_PARAMETERS // len(names)
    for start in range(0, len(values), step):
        part = values[start : start + step]
        places = ", ".join([f"({', '.join('?' * len(names))})"] * len(part))
        await connection.exec_driver_sql(head + places + tail, tuple(value for row in part for value in row))


def _on_conflict(table: Table, names: Sequence[str], conflict: Conflict) -> str:
    if conflict != "replace":
        return " ON CONFLICT DO NOTHING" if conflict == "skip" else ""
    key = table.primary_key.columns.keys()
    changes = ", ".join(f"{name} = excluded.{name}" for name in names if name not in key)
    return f" ON CONFLICT ({', '.join(key)}) DO UPDATE SET {changes}"
