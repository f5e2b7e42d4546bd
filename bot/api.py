"""Calls to Discord, paced. Passing faults are tried again; the rest become a reason for moderators."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar
from weakref import WeakSet

import aiohttp
import discord

from chatref.bot.limits import Clock, Limiter
from chatref.bot.pacing import BURST, RATE, Lane, Pacer

T = TypeVar("T")
Channel = (
    discord.TextChannel
    | discord.VoiceChannel
    | discord.StageChannel
    | discord.ForumChannel
    | discord.CategoryChannel
    | discord.Thread
)

UNKNOWN_MEMBER = 10007
UNKNOWN_MESSAGE = 10008
UNKNOWN_BAN = 10026
TOO_MANY_EDITS = 30046
THREAD_ARCHIVED = 50083

_RETRY_DELAYS = (0.2, 1.0)
_LANES = {
    **dict.fromkeys(("delete", "title", "channel"), Lane.DELETE),
    **dict.fromkeys(("member", "timeout", "kick", "ban"), Lane.PUNISH),
    "card": Lane.CARD,
    "notice": Lane.NOTICE,
}
_REASONS = {
    10003: "the channel no longer exists",
    UNKNOWN_MEMBER: "the member has left the server",
    UNKNOWN_MESSAGE: "the message was already deleted",
    10013: "the account no longer exists",
    UNKNOWN_BAN: "the member is not banned",
    40003: "Discord is limiting Chatref's DMs",
    50001: "Chatref cannot see the channel",
    50007: "the member's DMs are closed",
    50013: "Chatref lacks the permission",
    THREAD_ARCHIVED: "the thread is archived",
    50278: "the member shares no server with Chatref",
    60003: "this server requires two-factor authentication of the bot's owner",
    160005: "the thread is locked",
    200000: "AutoMod blocked it",
    240000: "Discord's link filter blocked it",
}


class RefusedError(Exception):
    """Discord refused, or certainly would have."""

    def __init__(self, reason: str, code: int = 0, *, passing: bool = False) -> None:
        super().__init__(reason)
        self.code, self.passing = code, passing


def permission_name(flag: str) -> str:
    """A permission as Discord's settings name it."""
    names = {"moderate_members": "Timeout Members", "read_messages": "View Channel"}
    return names.get(flag) or flag.replace("_", " ").title().replace(" In ", " in ")


def require(permissions: discord.Permissions, *flags: str) -> None:
    if missing := [permission_name(flag) for flag in flags if not getattr(permissions, flag)]:
        raise RefusedError(f"Chatref lacks {' and '.join(missing)}")


def _task() -> asyncio.Task[object]:
    task = asyncio.current_task()
    assert task is not None
    return task


class Api:
    def __init__(self, clock: Clock) -> None:
        # Discord blocks an address after 10,000 refused requests in 10 minutes. Permissions are checked
        # first, and this stops the refusals that cannot be foreseen.
        self._refusals = Limiter(50, 600, clock)
        # Closed DMs are refusals too, and a raid on many guilds stays below each guild's limit.
        self._all_refusals = Limiter(2_000, 600, clock)
        self._pacer: Pacer | None = None
        self._reserved = WeakSet[asyncio.Task[object]]()
        self._hurried = WeakSet[asyncio.Task[object]]()

    def pace(self, bot: discord.Client) -> None:
        """Keep to this process's part of the global rate limit, which all of a bot's shards share."""
        if type(bot.http).__module__.startswith("simcord"):
            return  # The practice server has no limits, and its clock stands still.
        shard_ids = getattr(bot, "shard_ids", None)
        part = len(shard_ids) / bot.shard_count if shard_ids and bot.shard_count else 1
        self._pacer = Pacer(RATE * part, max(1, BURST * part))

    async def reserve(self, guild_id: int, purpose: str) -> None:
        """Wait for the turn of this task's next call, so that it can carry all that piles up meanwhile."""
        task = _task()
        if self._pacer and task not in self._reserved:
            lane = Lane.ASKED if task in self._hurried else _LANES.get(purpose, Lane.ASKED)
            await self._pacer.turn(lane, guild_id)
            self._reserved.add(task)

    @contextmanager
    def hurry(self) -> Iterator[None]:
        """This task's calls go first, because a person is waiting for them."""
        self._hurried.add(task := _task())
        try:
            yield
        finally:
            self._hurried.discard(task)

    async def call(self, guild_id: int, purpose: str, request: Callable[[], Awaitable[T]]) -> T:
        """Make a request that is safe to repeat."""
        delays = iter(_RETRY_DELAYS)
        while True:
            if self._refusals.full((guild_id, purpose)) or self._all_refusals.full(purpose):
                raise RefusedError(
                    "Discord refused this so often that Chatref has paused it for some minutes"
                )
            await self.reserve(guild_id, purpose)
            self._reserved.discard(_task())
            try:
                return await request()
            except discord.HTTPException as error:
                if error.status in (401, 403):
                    self._refusals.note((guild_id, purpose))
                    self._all_refusals.note(purpose)
                reason = _REASONS.get(error.code, f"Discord answered {error.status}")
                passing = error.status >= 500 or error.status == 429 or error.code == TOO_MANY_EDITS
                refusal = RefusedError(reason, error.code, passing=passing)
                if not passing:
                    raise refusal from None
            except (aiohttp.ClientError, OSError, discord.RateLimited):
                refusal = RefusedError("Discord could not be reached", passing=True)
            if (delay := next(delays, None)) is None:
                raise refusal
            await asyncio.sleep(delay)

    async def member(self, guild: discord.Guild, user_id: int) -> discord.Member | None:
        """Always fetched: without the members intent, cached roles and timeouts are out of date."""
        try:
            return await self.call(guild.id, "member", lambda: guild.fetch_member(user_id))
        except RefusedError as refusal:
            if refusal.code == UNKNOWN_MEMBER:
                return None
            raise

    async def channel(self, guild: discord.Guild, channel_id: int) -> Channel:
        """Archived threads are not cached."""
        return guild.get_channel_or_thread(channel_id) or await self.call(
            guild.id, "channel", lambda: guild.fetch_channel(channel_id)
        )
