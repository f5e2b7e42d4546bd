"""`/appeal` and the notice's Appeal button. Both work in DMs, which a timeout leaves open."""

from collections.abc import Mapping

import discord
from discord import app_commands

from chatref.bot.case import Case
from chatref.bot.cogs.base import ControlCog, Handler, answers, choices, reply, think
from chatref.bot.posts import storable
from chatref.bot.views import controls
from chatref.bot.views.controls import MAX_STATEMENT, Control
from chatref.engine.errors import ChatrefError


class AppealCog(ControlCog, name="Chatref appeals"):
    def handlers(self) -> Mapping[str, Handler]:
        return {"appeal": self._from_notice}

    @app_commands.command(description="Ask the moderators to look again at a case of yours")
    @app_commands.describe(case="Which case (default: your latest)", statement="Why the decision is wrong")
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=False)
    @answers
    async def appeal(
        self,
        interaction: discord.Interaction,
        case: str | None = None,
        statement: app_commands.Range[str, 1, MAX_STATEMENT] | None = None,
    ) -> None:
        found = await self._own_cases(interaction)
        if case:
            found = [c for c in found if case.strip().lstrip("#") in (_key(c), str(c.number))]
            if len(found) > 1:
                raise ChatrefError("You have that case number in several servers. Pick one from the list.")
        elif not found:
            raise ChatrefError("You have no case to appeal.")
        chosen = min(found, key=lambda c: not c.appealable, default=None)
        await self._file(
            interaction, self.referee.review.check_appealable(chosen, interaction.user.id), statement
        )

    @appeal.autocomplete("case")
    async def _complete(self, interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        found = [case for case in await self._own_cases(interaction) if case.appealable]
        return choices(((self._name(case), _key(case)) for case in found), typed)

    async def _from_notice(self, interaction: discord.Interaction, control: Control) -> None:
        case = await self.core.store.cases.get(control.guild_id, control.subject)
        statement = controls.submitted(interaction).get("statement")
        await self._file(
            interaction, self.referee.review.check_appealable(case, interaction.user.id), statement
        )

    async def _file(self, interaction: discord.Interaction, case: Case, statement: str | None) -> None:
        if statement is None:
            field = controls.text_field(
                "statement", "Why is the decision wrong?", MAX_STATEMENT, "You can appeal once."
            )
            dialog = controls.dialog(f"Appeal case {case.number}", Control.of("appeal", case), field)
            await interaction.response.send_modal(dialog)
            return
        if not statement.strip():
            raise ChatrefError("An appeal needs a statement. Nothing was sent.")
        await think(interaction)
        await self.referee.review.appeal(case.guild_id, case.number, interaction.user.id, storable(statement))
        await reply(
            interaction,
            f"Your appeal of case {case.number} is with the moderators. Their answer comes by DM.",
        )

    async def _own_cases(self, interaction: discord.Interaction) -> list[Case]:
        return [
            c for c in await self.core.store.cases.of(interaction.user.id, interaction.guild_id) if c.touched
        ]

    def _name(self, case: Case) -> str:
        guild = self.core.bot.get_guild(case.guild_id)
        return f"Case {case.number}, {case.label.display}, {case.created_at:%d %b}" + (
            f", {guild.name}" if guild else ""
        )


def _key(case: Case) -> str:
    return f"{case.guild_id}/{case.number}"
