"""Calls to Discord: passing faults are tried again, and the rest become a reason that moderators can read."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import TypeVar

import aiohttp
import discord

from chatref.bot.limits import Clock, Limiter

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


class Api:
    def __init__(self, clock: Clock) -> None:
        # Discord blocks an address after 10,000 refused requests in 10 minutes. Permissions are checked
        # first, and this stops the refusals that cannot be foreseen.
        self._refusals = Limiter(50, 600, clock)

    async def call(self, guild_id: int, purpose: Hashable, request: Callable[[], Awaitable[T]]) -> T:
        """Make a request that is safe to repeat."""
        if self._refusals.full((guild_id, purpose)):
            raise RefusedError("Discord refused this so often that Chatref has paused it for some minutes")
        delays = iter(_RETRY_DELAYS)
        while True:
            try:
                return await request()
            except discord.HTTPException as error:
                if error.status in (401, 403):
                    self._refusals.note((guild_id, purpose))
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
