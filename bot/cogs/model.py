"""`/chatref model`."""

import asyncio
import logging
from typing import Literal

import discord
from discord import app_commands

from chatref.bot import access
from chatref.bot.cogs.base import RefereeCog, answers, reply, think
from chatref.bot.views import model
from chatref.engine import journal, promotion
from chatref.engine.errors import ChatrefError

log = logging.getLogger(__name__)


class ModelCommands(RefereeCog):
    @app_commands.command(name="model", description="Model versions, their scores and the next retraining")
    @app_commands.describe(action="For the bot's owner. It changes the model in every server")
    @answers
    async def models(
        self, interaction: discord.Interaction, action: Literal["approve", "rollback"] | None = None
    ) -> None:
        await think(interaction)
        core, done = self.core, None
        if not (owner := await core.bot.is_owner(interaction.user)):
            if action:
                raise ChatrefError("Only the bot's owner can change the model, as every server shares it.")
            await access.moderator(core, interaction)
        if action:
            change = promotion.promote if action == "approve" else promotion.roll_back
            done = f"{await asyncio.to_thread(lambda: change(core.config))} is now live."
            log.info("%s (%s by user %d)", done, action, interaction.user.id)
            await core.judges.follow()
        embed = model.overview(
            core.judges.summary,
            await asyncio.to_thread(promotion.describe, core.config),
            await self.referee.learning.next_run(),
            core.clock(),
            # It counts other servers' labels, and may name the operator's files.
            await asyncio.to_thread(journal.last_round, core.config) if owner else None,
        )
        await reply(interaction, done, embed=embed)
