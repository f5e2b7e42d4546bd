"""The standalone bot that `chatref run` starts."""

import asyncio
import logging
import signal
from contextlib import suppress
from typing import Any

import aiohttp
import discord
from discord.ext import commands

from chatref.bot.checkup import PORTAL, invite_url
from chatref.bot.extension import install
from chatref.bot.judges import Judges
from chatref.bot.referee import Referee
from chatref.bot.settings import BotSettings
from chatref.engine.config import Config
from chatref.engine.errors import ChatrefError

log = logging.getLogger(__name__)


class Host(commands.AutoShardedBot):
    referee: Referee

    def __init__(self, config: Config, judges: Judges | None = None) -> None:
        settings = config.section("bot", BotSettings)
        shards: dict[str, Any] = {"shard_count": settings.shard_count, "shard_ids": settings.shard_ids}
        super().__init__(
            command_prefix=(),
            help_command=None,
            intents=discord.Intents(guilds=True, guild_messages=True, message_content=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            **shards,
        )
        self._config, self._judges = config, judges

    async def setup_hook(self) -> None:
        self.referee = await install(self, self._config, judges=self._judges)
        if 0 in (self.shard_ids or [0]):  # Commands are global, so one process registers them.
            await self.tree.sync()

    async def on_message(self, message: discord.Message, /) -> None:
        """There are no prefix commands to look for."""


async def serve(host: Host, token: str) -> None:
    """Run until SIGINT or SIGTERM, then drain the queue."""
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # Windows has no such handlers, and raises KeyboardInterrupt.
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with host:
        running, stopping = asyncio.create_task(_connect(host, token)), asyncio.create_task(stop.wait())
        await asyncio.wait((running, stopping), return_when=asyncio.FIRST_COMPLETED)
        stopping.cancel()
        if running.done():
            running.result()
    running.cancel()
    await asyncio.gather(running, return_exceptions=True)


async def _connect(host: Host, token: str) -> None:
    try:
        await host.login(token)
        log.info("Invite Chatref to a server: %s", invite_url(host.application_id or 0))
        await host.connect()
    except discord.LoginFailure:
        raise ChatrefError(
            f"Discord refused DISCORD_TOKEN. At {PORTAL}, choose your application, Bot, Reset Token."
        ) from None
    except discord.PrivilegedIntentsRequired:
        raise ChatrefError(
            f"Chatref needs the Message Content intent. Switch it on at {PORTAL}/{host.application_id}/bot "
            f"and start again. Then invite the bot: {invite_url(host.application_id or 0)}"
        ) from None
    except (aiohttp.ClientError, OSError, discord.GatewayNotFound) as error:
        raise ChatrefError(f"Cannot reach Discord: {error}") from None
