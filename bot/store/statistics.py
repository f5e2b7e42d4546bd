"""Counts of messages, kept without their text, and figures drawn from the cases."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime

from sqlalchemy import func, select

from chatref.bot.case import Origin, Status
from chatref.bot.store.database import Database
from chatref.bot.store.schema import cases, tallies
from chatref.engine.labels import Label

DEGRADED = "degraded"
SKIPPED = "skipped"


@dataclass(frozen=True)
class Figures:
    days: dict[date, Counter[str]]  # Messages, by label or by DEGRADED and SKIPPED.
    flagged: Counter[Label]  # The engine's cases, by the class that it gave.
    decided: Counter[Label]
    right: Counter[Label]
    missed: int  # Confirmed cases that a person had to bring.
    appeals: Counter[str]


class StatisticsStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._unsaved: Counter[tuple[int, date, str]] = Counter()

    def count(self, guild_id: int, at: datetime, name: str) -> None:
        """Count in memory, so that a harmless message costs no write."""
        self._unsaved[guild_id, at.date(), name] += 1

    async def flush(self) -> None:
        counts, self._unsaved = self._unsaved, Counter()
        if not counts:
            return
        insert = self._database.insert(tallies)
        upsert = insert.on_conflict_do_update(
            index_elements=list(tallies.primary_key), set_={"total": tallies.c.total + insert.excluded.total}
        )
        rows = [{"guild_id": g, "day": d, "name": n, "total": t} for (g, d, n), t in sorted(counts.items())]
        try:
            async with self._database.write() as connection:
                for guild_id in sorted({guild_id for guild_id, _, _ in counts}):
                    await self._database.enrol(connection, guild_id)
                await connection.execute(upsert, rows)
        except BaseException:
            self._unsaved += counts
            raise

    async def figures(self, guild_id: int, since: datetime) -> Figures:
        await self.flush()
        days: dict[date, Counter[str]] = {}
        query = select(tallies).where(tallies.c.guild_id == guild_id, tallies.c.day >= since.date())
        for row in await self._database.rows(query):
            days.setdefault(row.day, Counter())[row.name] = row.total

        groups = cases.c["origin", "status", "predicted", "label", "appeal"]
        grouped = select(*groups, func.count().label("total")).group_by(*groups)
        flagged, decided, right, appeals = (
            Counter[Label](),
            Counter[Label](),
            Counter[Label](),
            Counter[str](),
        )
        missed = 0
        for row in await self._database.rows(
            grouped.where(cases.c.guild_id == guild_id, cases.c.created_at >= since)
        ):
            if row.appeal:
                appeals[row.appeal] += row.total
            if row.origin in (Origin.REPORT, Origin.MODERATOR) and row.status == Status.CONFIRMED:
                missed += row.total
            if row.origin in (Origin.ENGINE, Origin.REPEATED_INSULTS):
                predicted = Label(row.predicted)
                flagged[predicted] += row.total
                if row.status in (Status.CONFIRMED, Status.DISMISSED):
                    decided[predicted] += row.total
                    right[predicted] += row.total * (row.label == row.predicted)
        return Figures(days, flagged, decided, right, missed, appeals)
