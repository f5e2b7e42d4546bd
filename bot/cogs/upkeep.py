"""The bot's life: sweeps while it runs, guilds that come and go, and a clean stop."""

import logging

import discord
from discord.ext import commands, tasks

from chatref.bot.checkup import invite_url, missing_permissions
from chatref.bot.cogs.base import RefereeCog

log = logging.getLogger(__name__)


class UpkeepCog(RefereeCog, name="Chatref upkeep"):
    async def cog_load(self) -> None:
        if self.core.bot.is_ready():
            await self.on_ready()

    async def cog_unload(self) -> None:
        self._tick.cancel()
        await self.referee.close()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        if not self._tick.is_running():
            self.referee.learning.start()
            self._tick.start()
            for guild in self.core.bot.guilds:
                self._check_permissions(guild)
            self.core.tasks.spawn(self._load_settings())

    async def _load_settings(self) -> None:
        """Ahead of need: loading them in the middle of a raid would hold up every guild's messages."""
        for guild in self.core.bot.guilds:
            await self.core.guilds.rules(guild.id)

    @tasks.loop(minutes=1)
    async def _tick(self) -> None:
        # As tasks of their own, a sweep that fails does not end the loop, and a shutdown waits for them.
        self.core.tasks.spawn(self.referee.sweeps.run(hourly=self._tick.current_loop % 60 == 0))
        self.core.tasks.spawn(self.core.judges.follow(wait=False))
        await self.referee.learning.wake()  # For a run that was missed, or whose process died.

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.core.store.guilds.mark_left([guild.id], None)
        log.info("Joined guild %d. It is in shadow mode until `/chatref mode` says otherwise.", guild.id)
        self._check_permissions(guild)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.core.store.guilds.mark_left([guild.id], self.core.clock())
        self.core.guilds.drop(guild.id)

    def _check_permissions(self, guild: discord.Guild) -> None:
        if not guild.unavailable and (missing := missing_permissions(guild)):
            url = invite_url(self.core.bot.application_id or 0)
            log.warning(
                "In guild %d Chatref lacks %s. Invite it again: %s", guild.id, ", ".join(missing), url
            )
