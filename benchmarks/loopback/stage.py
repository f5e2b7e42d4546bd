"""The bot's processes and their database."""

import asyncio
import json
import os
import sys
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import psutil

from chatref.bot.settings import OFFENCES
from chatref.bot.store import Store
from chatref.bot.store.database import Database, database_url

from .server import Discord
from .world import OWNER_ID, Guild

_START_SECONDS = 1_800  # A first start downloads and builds the models.
_STOP_SECONDS = 60
_QUIET_SECONDS = 3


@dataclass(frozen=True)
class BotProcess:
    process: psutil.Process
    engine: str

    @property
    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6

    @property
    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])


@asynccontextmanager
async def enforcing_store(url: str, guilds: Sequence[Guild]) -> AsyncIterator[Store]:
    """A store in which these guilds are set up, and enforce the default ladder."""
    store = Store(await Database.open(database_url(url, Path())))
    try:
        for guild in guilds:
            fields = {
                "review_channel": guild.review_channel,
                "moderator_roles": [guild.moderator_role],
                "modes": dict.fromkeys(OFFENCES, "enforce"),
            }
            await store.guilds.change(guild.id, fields, OWNER_ID, "set Chatref up", datetime.now(UTC))
        yield store
    finally:
        await store.database.close()


@asynccontextmanager
async def running_bot(port: int, overrides: dict[str, Any], verdicts: Path) -> AsyncIterator[BotProcess]:
    """Entered once every shard is ready and the models have loaded. It is stopped with SIGTERM."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", f"{__package__}.bot", str(port), json.dumps(overrides), str(verdicts)),
        cwd=Path(__file__).parents[__package__.count(".") + 1],
        env={name: value for name, value in os.environ.items() if name != "ANTHROPIC_API_KEY"},
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        if not (line := await asyncio.wait_for(process.stdout.readline(), _START_SECONDS)):
            raise RuntimeError("The bot did not start.")
        yield BotProcess(psutil.Process(process.pid), line.decode().strip())
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
            try:
                await asyncio.wait_for(process.wait(), _STOP_SECONDS)
            except TimeoutError:
                process.kill()
                await process.wait()


async def settle(discord: Discord, store: Store, patience: float) -> float | None:
    """The seconds until the bot's last request, or None if it still had work after `patience`."""
    started, limits = time.monotonic(), discord.rest.limits
    ours = {guild.id for guild in discord.guilds}
    while time.monotonic() - started < patience:
        await asyncio.sleep(1)
        quiet = time.monotonic() - max(started, limits.last_request) > _QUIET_SECONDS
        if quiet and not any(guild_id in ours for guild_id, _ in await store.cases.unsettled()):
            return max(0, limits.last_request - started)
    return None
