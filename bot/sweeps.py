"""Everything that happens by the clock. Due times are in the database, so a missed run loses nothing."""

import asyncio
from collections.abc import Sequence
from datetime import datetime, timedelta

from chatref.bot import leases
from chatref.bot.case import Status
from chatref.bot.core import Core
from chatref.bot.enforcer import Enforcer

RECORD_DAYS = 365  # Cases without their text, and daily counts. No strike lives longer.


class Sweeps:
    def __init__(self, core: Core, enforcer: Enforcer) -> None:
        self._core, self._enforcer = core, enforcer
        self._running = asyncio.Lock()

    async def run(self, *, hourly: bool = True) -> None:
        async with self._running:
            await self._catch_up()
            if hourly:
                await self._follow_departures()
                hour = self._core.clock().replace(minute=0, second=0, microsecond=0)
                await leases.run_once(self._core.store.jobs, self._core.clock, "erasure", hour, self._retire)
                if self._our_shards() is not None:  # Another process may have erased expired precedents.
                    for guild in self._core.bot.guilds:
                        await self._core.guilds.reload(guild.id)

    async def _catch_up(self) -> None:
        """Every process runs this for its own guilds: it finishes what a crash or another process left."""
        await self._core.store.statistics.flush()
        for guild_id, number in await self._core.store.cases.unsettled():
            if self._core.bot.get_guild(guild_id) and (
                case := await self._core.store.cases.get(guild_id, number)
            ):
                self._enforcer.start(case)

    async def _retire(self) -> None:
        """One process does this for all guilds."""
        store, settings = self._core.store, self._core.settings
        await self._expire_reviews()
        await store.erasure.old_text(self._ago(settings.retention_days))
        for guild_id in await store.erasure.old_labels(self._ago(settings.label_retention_days)):
            self._core.guilds.drop(guild_id)
        await store.erasure.old_records(
            self._ago(max(RECORD_DAYS, settings.retention_days)), self._core.clock()
        )
        await store.database.scrub()

    async def _expire_reviews(self) -> None:
        for guild_id, number in await self._core.store.cases.stale(
            self._ago(self._core.settings.review_days)
        ):
            async with self._core.store.cases.ledger(guild_id) as ledger:
                case = await ledger.get(number)
                if case.status is not Status.OPEN or case.proposal or case.under_appeal:
                    continue
                case.status = Status.EXPIRED
                await ledger.save(case)
            self._enforcer.start(case)

    async def _follow_departures(self) -> None:
        """The bot can be removed from a guild, or invited back, while it is not running."""
        if not self._core.bot.is_ready():
            return
        store = self._core.store
        known = {
            g: left_at for g, left_at in (await store.guilds.departures()).items() if self._on_our_shards(g)
        }
        absent = {guild_id for guild_id in known if self._core.bot.get_guild(guild_id) is None}
        await store.guilds.mark_left([g for g in absent if not known[g]], self._core.clock())
        await store.guilds.mark_left([g for g in known.keys() - absent if known[g]], None)
        for guild_id in absent:
            if (left_at := known[guild_id]) and left_at <= self._ago(self._core.settings.leave_grace_days):
                await store.erasure.guild(guild_id)
                self._core.guilds.drop(guild_id)

    def _our_shards(self) -> Sequence[int] | None:
        """None when this process has them all."""
        bot = self._core.bot
        return getattr(bot, "shard_ids", None) or (None if bot.shard_id is None else [bot.shard_id])

    def _on_our_shards(self, guild_id: int) -> bool:
        ours = self._our_shards()
        return ours is None or (guild_id >> 22) % (self._core.bot.shard_count or 1) in ours

    def _ago(self, days: int) -> datetime:
        return self._core.clock() - timedelta(days=days)
