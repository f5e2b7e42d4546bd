"""`/chatref queue`, `case`, `stats`, `precedents` and `forget`."""

import asyncio
import io
from datetime import timedelta

import discord
from discord import app_commands

from chatref.bot import access
from chatref.bot.case import no_such_case
from chatref.bot.cogs.base import RefereeCog, answers, reply, think
from chatref.bot.limits import Limiter
from chatref.bot.referee import Referee
from chatref.bot.views import listing, stats
from chatref.bot.views.text import DESCRIPTION_LIMIT, lines, plural, quote
from chatref.engine.errors import ChatrefError

Page = app_commands.Range[int, 1, 10_000]


class CaseworkCommands(RefereeCog):
    def __init__(self, referee: Referee) -> None:
        super().__init__(referee)
        self._erasure_requests = Limiter(1, 86_400, self.core.clock)

    @app_commands.command(description="The cases that wait for a moderator, most urgent first")
    @answers
    async def queue(self, interaction: discord.Interaction, page: Page = 1) -> None:
        await think(interaction)
        caller = await access.moderator(self.core, interaction)
        size = listing.PAGE_SIZE
        cases, total = await self.core.store.cases.queue(caller.guild.id, size, (page - 1) * size)
        pages = -(-total // size)
        if not cases:
            raise ChatrefError(f"The queue has {plural(pages, 'page')}." if total else "Nothing is waiting.")
        embed, view = listing.render(f"{plural(total, 'case')} waiting (page {page} of {pages})", cases)
        await reply(interaction, embed=embed, view=view)

    @app_commands.command(description="Open a case's card")
    @answers
    async def case(self, interaction: discord.Interaction, number: app_commands.Range[int, 1]) -> None:
        await think(interaction)
        caller = await access.moderator(self.core, interaction)
        case = await self.core.store.cases.get(caller.guild.id, number)
        if case is None:
            raise no_such_case(number)
        embed, view = await self.referee.board.render(case)
        await reply(interaction, embed=embed, view=view)

    @app_commands.command(name="stats", description="Volume, precision by class and appeals, with a chart")
    @answers
    async def statistics(
        self, interaction: discord.Interaction, days: app_commands.Range[int, 1, 365] = 30
    ) -> None:
        await think(interaction)
        caller = await access.moderator(self.core, interaction)
        first = self.core.clock().replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(
            days=days - 1
        )
        figures = await self.core.store.statistics.figures(caller.guild.id, first)
        dates = [first.date() + timedelta(days=offset) for offset in range(days)]
        chart = discord.File(
            io.BytesIO(await asyncio.to_thread(stats.chart, figures, dates)), stats.CHART_NAME
        )
        await reply(interaction, embed=stats.render(figures, days), file=chart)

    @app_commands.command(description="Decisions that are applied again when the same words are repeated")
    @app_commands.describe(remove="The number of a case whose decision should no longer be applied")
    @answers
    async def precedents(
        self,
        interaction: discord.Interaction,
        remove: app_commands.Range[int, 1] | None = None,
        page: Page = 1,
    ) -> None:
        await think(interaction)
        caller = await access.moderator(self.core, interaction)
        if remove:
            if not await self.core.store.labels.remove_precedents(caller.guild.id, remove):
                raise ChatrefError(f"Case {remove} is not a precedent here.")
            await self.log_change(interaction, f"removed the precedent of case {remove}.")
        standing = (await self.core.guilds.rules(caller.guild.id)).precedents
        found = [
            f"Case {row.number}, **{row.label.display}**: {quote(row.text, limit=140)}"
            for row in reversed(await self.core.store.labels.all([caller.guild.id]))
            if row.fingerprint in standing and standing[row.fingerprint].case == row.number
        ]
        shown = lines(found[(page - 1) * listing.PAGE_SIZE : page * listing.PAGE_SIZE], DESCRIPTION_LIMIT)
        embed = discord.Embed(
            title=f"{plural(len(found), 'precedent')} (page {page})", description=shown or "None."
        )
        await reply(interaction, f"Case {remove} is no longer applied." if remove else None, embed=embed)

    @app_commands.command(
        description="Erase a member's stored text. Members can ask for their own to be erased"
    )
    @app_commands.describe(member="Default: yourself. For someone who has left, paste their id")
    @answers
    async def forget(self, interaction: discord.Interaction, member: discord.User | None = None) -> None:
        await think(interaction)
        caller = await access.caller(self.core, interaction)
        if member is None or (member.id == caller.member.id and not caller.manages):
            # Erasing at once would let anyone destroy the evidence against them.
            if self._erasure_requests.allow((caller.guild.id, caller.member.id)):
                request = f"{caller.member.mention} asks for their text to be erased. Use `/chatref forget`."
                self.referee.board.tell(caller.guild.id, request)
            await reply(interaction, "The moderators have been asked to erase your stored text.")
            return
        await access.moderator(self.core, interaction)
        count = await self.referee.forget(caller.guild.id, member.id)
        await self.log_change(interaction, f"erased the stored text of {member.mention}.")
        await reply(
            interaction,
            f"Erased {member.mention}'s text from {plural(count, 'case')}, their cards and the stored labels. "
            "Strikes and the record of actions stay.",
        )
