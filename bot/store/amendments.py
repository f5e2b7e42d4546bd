"""Small changes to stored cases. Those that pile up while a transaction is out share the next one."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from chatref.bot.case import Case, no_such_case
from chatref.bot.store import rows
from chatref.bot.store.database import Database

Change = Callable[[Case], None]

_GROUP = 100


@dataclass(eq=False)
class _Amendment:
    key: rows.Key
    change: Change
    outcome: Case | Exception | None = None


class Amendments:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: dict[_Amendment, None] = {}  # An ordered set.
        self._writing = asyncio.Lock()

    async def make(self, key: rows.Key, change: Change) -> Case:
        """Whoever gets the lock writes for everyone. If they are cancelled, the next one does."""
        own = _Amendment(key, change)
        self._waiting[own] = None
        try:
            async with self._writing:
                while own.outcome is None:
                    await self._write(list(islice(self._waiting, _GROUP)))
        finally:
            self._waiting.pop(own, None)
        if isinstance(own.outcome, Exception):
            raise own.outcome
        return own.outcome

    async def _write(self, group: list[_Amendment]) -> None:
        try:
            changed = await self._commit(group)
        except Exception as error:
            if len(group) == 1:
                group[0].outcome = error
            else:  # One bad change must not cost the others.
                for amendment in group:
                    await self._write([amendment])
        else:
            handed: set[rows.Key] = set()
            for amendment in group:
                case = changed[amendment.key]
                # Callers change what they are given, so two never share one.
                amendment.outcome = case.model_copy(deep=True) if amendment.key in handed else case
                handed.add(amendment.key)
        for amendment in group:
            self._waiting.pop(amendment, None)

    async def _commit(self, group: list[_Amendment]) -> dict[rows.Key, Case]:
        keys = {amendment.key for amendment in group}
        async with self._database.write() as connection:
            if not self._database.sqlite:
                await rows.lock(self._database, connection, {guild_id for guild_id, _ in keys})
            found = await rows.load(connection, keys)
            for _, number in keys - found.keys():
                raise no_such_case(number)
            for amendment in group:
                case = found[amendment.key]
                case.settled = False
                amendment.change(case)
                case.revision += 1
            await rows.rewrite(connection, found.values())
        return found
