"""Retraining on schedule, and its report."""

import asyncio
import logging
from collections.abc import Sequence
from datetime import datetime
from functools import partial

import discord
from apscheduler.schedulers.asyncio import AsyncIOScheduler

from chatref.bot import cron, leases, trainer
from chatref.bot.api import RefusedError
from chatref.bot.core import Core
from chatref.bot.settings import RetrainingSettings
from chatref.bot.tasks import log_failure
from chatref.bot.views import model
from chatref.engine import journal
from chatref.engine.errors import ChatrefError

log = logging.getLogger(__name__)

JOB = "retraining"


class Learning:
    """APScheduler fires on time. The database knows what is still due, after a restart or a crash too."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self.settings = core.config.section("retraining", RetrainingSettings)
        self.scheduler = AsyncIOScheduler(timezone="UTC")
        self._started = False  # The scheduler's own flag lags behind a shutdown.
        self._running: asyncio.Task[None] | None = None

    def start(self) -> None:
        if self.settings.schedule and not self._started:
            self._started = True
            trigger = cron.trigger(self.settings.schedule)
            self.scheduler.add_job(self.wake, trigger, id=JOB, misfire_grace_time=None, coalesce=True)
            self.scheduler.start()

    async def stop(self) -> None:
        """A shutdown does not wait for a round. It is run again after the restart."""
        if self._started:
            self._started = False
            self.scheduler.shutdown(wait=False)
        if self._running:
            self._running.cancel()
            await asyncio.wait([self._running])

    async def wake(self) -> None:
        if self._started and (self._running is None or self._running.done()):
            self._running = asyncio.create_task(self.run_if_due())

    async def next_run(self) -> datetime | None:
        """In the past while a round is due or under way."""
        if not self.settings.schedule:
            return None
        done_at = await self._core.store.jobs.done_at(JOB, self._core.clock())
        return cron.next_after(self.settings.schedule, done_at)

    async def run_if_due(self) -> None:
        core = self._core
        try:
            if (due := await self.next_run()) and due <= core.clock():
                await leases.run_once(core.store.jobs, core.clock, JOB, due, self._round)
        except Exception as error:
            log_failure("Scheduled retraining", error)

    async def _round(self) -> None:
        ended = await trainer.train(self._core.config, self._core.clock())
        await asyncio.to_thread(journal.record, self._core.config, ended)
        log.log(logging.WARNING if ended.ending == "failed" else logging.INFO, "\n".join(ended.lines))
        if ended.ending == "no labels":
            return
        trouble = []
        try:
            await self._core.judges.follow()
        except ChatrefError as error:
            log.error("%s", error)
            trouble = [str(error)]
        await self._post(None, [*ended.lines, *trouble])
        if ended.ending in ("refused", "waiting", "promoted") and self.settings.discord_permission:
            for guild_id in self.settings.guilds:
                await self._post(guild_id, ended.result)

    async def _post(self, guild_id: int | None, lines: Sequence[str]) -> None:
        """To a guild's review channel, whichever shard it is on, or else to the bot's owner."""
        bot, call = self._core.bot, partial(self._core.api.call, guild_id or 0, "report")
        try:
            if guild_id is None:
                channel_id: int | None = (await call(self._owners_dm)).id
            else:
                channel_id = (await self._core.store.guilds.settings(guild_id)).review_channel
            if channel_id:
                channel = bot.get_partial_messageable(channel_id)
                await call(lambda: channel.send(embed=model.report(lines)))
        except RefusedError as refusal:
            log.warning("The retraining report did not reach %s: %s.", guild_id or "the owner", refusal)

    async def _owners_dm(self) -> discord.DMChannel:
        bot = self._core.bot
        if not (owner_id := bot.owner_id or min(bot.owner_ids or (), default=None)):
            application = await bot.application_info()
            owner_id = (application.team and application.team.owner_id) or application.owner.id
        return await bot.create_dm(discord.Object(owner_id))
