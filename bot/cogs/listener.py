"""Hands what members write to the pipeline."""

from datetime import timedelta

import discord
from discord.ext import commands

from chatref.bot.api import UNKNOWN_MESSAGE, RefusedError
from chatref.bot.cogs.base import RefereeCog
from chatref.bot.deleter import REMOVED_TITLE
from chatref.bot.posts import read_message, read_title

# Pins and link previews arrive as updates too, and carry the time of the last real edit, if any.
_FRESH_EDIT = timedelta(minutes=10)


class ListenerCog(RefereeCog, name="Chatref listener"):
    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        for post in read_message(message, self.core.clock()):
            self.referee.pipeline.submit(post)

    @commands.Cog.listener()
    async def on_raw_message_edit(self, payload: discord.RawMessageUpdateEvent) -> None:
        message = payload.message
        if message.edited_at and discord.utils.utcnow() - message.edited_at < _FRESH_EDIT:
            for post in read_message(message, self.core.clock(), edited=True):
                self.referee.pipeline.submit(post, edited=True)

    @commands.Cog.listener()
    async def on_thread_create(self, thread: discord.Thread) -> None:
        if thread.owner_id != thread.guild.me.id:
            liable = await self._owner_wrote_title(thread)
            self.referee.pipeline.submit(read_title(thread, self.core.clock(), liable=liable))

    @commands.Cog.listener()
    async def on_thread_update(self, before: discord.Thread, after: discord.Thread) -> None:
        if after.name not in (before.name, REMOVED_TITLE):
            # The event does not say who renamed it.
            self.referee.pipeline.submit(read_title(after, self.core.clock(), liable=False))

    async def _owner_wrote_title(self, thread: discord.Thread) -> bool:
        """Discord offers a message's first words as the title of a thread that is started from it."""
        parent = thread.parent
        if not isinstance(parent, discord.TextChannel) or thread.is_private():
            return True
        if not parent.permissions_for(thread.guild.me).read_message_history:
            return False
        try:
            starter = await self.core.api.call(
                thread.guild.id, "read", lambda: parent.fetch_message(thread.id)
            )
        except RefusedError as refusal:
            return refusal.code == UNKNOWN_MESSAGE
        return starter.author.id == thread.owner_id or thread.name.rstrip(".… ") not in starter.clean_content
