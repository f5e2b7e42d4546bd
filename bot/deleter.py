"""Deleting messages. Those that pile up in one channel while it waits its turn go together, in bulk."""

import asyncio
from datetime import timedelta
from functools import partial
from itertools import islice

import discord
from cachetools import LRUCache

from chatref.bot.api import THREAD_ARCHIVED, UNKNOWN_MESSAGE, RefusedError, require
from chatref.bot.case import Exhibit, Source, State
from chatref.bot.core import Core

Outcome = tuple[State, str]

REMOVED_TITLE = "Title removed"
_BULK_SIZE = 100
_BULK_AGE = timedelta(days=13)  # One message older than two weeks fails a whole bulk request.
_REASON = "Chatref"


class Deleter:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._waiting: dict[int, dict[int, asyncio.Future[Outcome]]] = {}  # By channel, then by message.
        self._asked = LRUCache[int, asyncio.Future[Outcome]](20_000)

    async def delete(self, guild: discord.Guild, exhibit: Exhibit) -> Outcome:
        if exhibit.source is Source.TITLE:
            return await self._retitle(guild, exhibit)
        futures = [self._ask(guild, exhibit.channel_id, message_id) for message_id in exhibit.message_ids]
        outcomes = [await asyncio.shield(future) for future in futures]
        return min(outcomes, key=lambda outcome: (State.FAILED, State.DONE, State.SKIPPED).index(outcome[0]))

    def _ask(self, guild: discord.Guild, channel_id: int, message_id: int) -> asyncio.Future[Outcome]:
        future = self._asked.get(message_id)
        if future and not (future.done() and future.result()[0] is State.FAILED):
            return future
        if channel_id not in self._waiting:
            self._waiting[channel_id] = {}
            self._core.tasks.spawn(self._work(guild, channel_id))
        fresh = asyncio.get_running_loop().create_future()
        future = self._asked[message_id] = self._waiting[channel_id].setdefault(message_id, fresh)
        return future

    async def _work(self, guild: discord.Guild, channel_id: int) -> None:
        waiting = self._waiting[channel_id]
        try:
            while waiting:
                await self._core.api.reserve(guild.id, "delete")
                oldest = discord.utils.time_snowflake(self._core.clock() - _BULK_AGE)
                batch = list(islice((m for m in waiting if m > oldest), _BULK_SIZE)) or [next(iter(waiting))]
                outcome = await self._attempt(guild, channel_id, batch)
                for message_id in batch:
                    waiting.pop(message_id).set_result(outcome)
        finally:
            for future in self._waiting.pop(channel_id).values():
                future.set_result((State.FAILED, "Chatref was interrupted"))

    async def _attempt(self, guild: discord.Guild, channel_id: int, message_ids: list[int]) -> Outcome:
        call = partial(self._core.api.call, guild.id, "delete")
        try:
            channel = await self._core.api.channel(guild, channel_id)
            if isinstance(channel, discord.ForumChannel | discord.CategoryChannel):
                raise RefusedError("the channel holds no messages")
            require(channel.permissions_for(guild.me), "read_messages", "manage_messages")
            request = partial(_delete, channel, message_ids)
            try:
                await call(request)
            except RefusedError as refusal:
                if refusal.code != THREAD_ARCHIVED or not isinstance(channel, discord.Thread):
                    raise
                if channel.locked and not channel.permissions_for(guild.me).manage_threads:
                    raise RefusedError("the thread is locked, and Chatref lacks Manage Threads") from None
                await call(partial(channel.edit, archived=False, reason=_REASON))
                await call(request)
        except RefusedError as refusal:
            return State.SKIPPED if refusal.code == UNKNOWN_MESSAGE else State.FAILED, str(refusal)
        except discord.ClientException:
            return State.FAILED, "Chatref cannot see the thread's channel"
        return State.DONE, ""

    async def _retitle(self, guild: discord.Guild, exhibit: Exhibit) -> Outcome:
        """Deleting the thread would take other members' messages with it."""
        try:
            thread = await self._core.api.channel(guild, exhibit.channel_id)
            if not isinstance(thread, discord.Thread) or thread.name not in (exhibit.text, REMOVED_TITLE):
                return State.SKIPPED, "the title has changed since"
            require(thread.permissions_for(guild.me), "manage_threads")
            if thread.name != REMOVED_TITLE:
                rename = partial(thread.edit, name=REMOVED_TITLE, archived=False, reason=_REASON)
                await self._core.api.call(guild.id, "title", rename)
        except RefusedError as refusal:
            return State.FAILED, str(refusal)
        return State.DONE, ""


async def _delete(
    channel: discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.Thread,
    ids: list[int],
) -> None:
    if len(ids) == 1:
        await channel.get_partial_message(ids[0]).delete()
    else:
        await channel.delete_messages([discord.Object(message_id) for message_id in ids], reason=_REASON)
