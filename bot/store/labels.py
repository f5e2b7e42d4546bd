"""Moderator-confirmed labels: what retraining learns from, and each guild's precedents."""

from collections.abc import Collection
from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import delete, select, true, update

from chatref.bot.case import Case
from chatref.bot.store.cases import MAX_NUMBER, Ledger
from chatref.bot.store.database import Database
from chatref.bot.store.schema import labels
from chatref.engine.cleaning import fingerprint
from chatref.engine.labels import Label
from chatref.engine.request import Precedent

LabelSource = Literal["confirm", "dismiss", "relabel", "undo", "report", "label", "appeal"]


class ConfirmedLabel(NamedTuple):
    guild_id: int
    number: int
    fingerprint: str
    text: str
    label: Label
    moderator_id: int
    source: LabelSource
    decided_at: datetime


class LabelStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def record(self, ledger: Ledger, case: Case, source: LabelSource) -> None:
        """Replace the case's labels with its latest decision.

        A dismissal clears every message of the incident. A class is given only to the message that the
        case rests on, because the others may be harmless.
        """
        key = {"guild_id": case.guild_id, "number": case.number}
        decision = {
            "label": case.label,
            "moderator_id": case.decided_by,
            "source": source,
            "precedent": True,
            "decided_at": case.decided_at,
        }
        if case.exhibit.verdict is None:  # A label can outlive its case's text.
            await ledger.connection.execute(update(labels).filter_by(**key), decision)
            return
        await ledger.connection.execute(delete(labels).filter_by(**key))
        exhibits = case.exhibits if case.label is Label.NON_TOXIC else [case.exhibit]
        texts = {fingerprint(exhibit.text): exhibit.text for exhibit in exhibits}
        rows = [
            key | decision | {"fingerprint": words, "author_id": case.author_id, "text": text}
            for words, text in texts.items()
        ]
        await ledger.connection.execute(labels.insert(), rows)

    async def all(self, guild_ids: Collection[int] | None = None) -> list[ConfirmedLabel]:
        """Oldest first."""
        query = select(*labels.c[ConfirmedLabel._fields]).order_by(labels.c.decided_at, labels.c.number)
        if guild_ids is not None:
            query = query.where(labels.c.guild_id.in_(guild_ids))
        rows = await self._database.rows(query)
        return [ConfirmedLabel(*row)._replace(label=Label(row.label)) for row in rows]

    async def precedents(self, guild_id: int) -> dict[str, Precedent]:
        """The latest decision on each wording."""
        query = select(labels.c.fingerprint, labels.c.label, labels.c.number).where(
            labels.c.guild_id == guild_id, labels.c.precedent == true()
        )
        rows = await self._database.rows(query.order_by(labels.c.decided_at, labels.c.number))
        return {row.fingerprint: Precedent(Label(row.label), row.number) for row in rows}

    async def remove_precedents(self, guild_id: int, number: int) -> bool:
        """Stop applying a case's decision, and any earlier one on the same words. The labels stay."""
        own = labels.alias()
        words = select(own.c.fingerprint).filter_by(
            guild_id=guild_id, number=min(number, MAX_NUMBER), precedent=True
        )
        same = update(labels).where(labels.c.guild_id == guild_id, labels.c.fingerprint.in_(words))
        async with self._database.write(guild_id) as connection:
            return (await connection.execute(same, {"precedent": False})).rowcount > 0
