"""The buttons on cards, and the dialogs behind them."""

from collections.abc import Awaitable, Mapping
from dataclasses import replace
from functools import partial

import discord

from chatref.bot import access
from chatref.bot.api import permission_name
from chatref.bot.case import AppealOutcome, Case, no_such_case
from chatref.bot.cogs.base import ControlCog, Handler, reply, think
from chatref.bot.posts import storable
from chatref.bot.review import OutdatedError, Press
from chatref.bot.store.labels import LabelSource
from chatref.bot.views import controls, explanation
from chatref.bot.views.controls import Control
from chatref.bot.views.phrases import decided
from chatref.engine.errors import ChatrefError
from chatref.engine.labels import Label
from chatref.engine.policy import parse_duration


class CardCog(ControlCog, name="Chatref cards"):
    def handlers(self) -> Mapping[str, Handler]:
        return {
            "open": self._open,
            "explain": self._explain,
            "confirm": partial(self._label, label=None, source="confirm"),
            "dismiss": partial(self._label, label=Label.NON_TOXIC, source="dismiss"),
            "undo": partial(self._label, label=Label.NON_TOXIC, source="undo"),
            "classify": partial(self._relabel, source="report"),
            "relabel": partial(self._relabel, source="relabel"),
            "approve": partial(self._answer_proposal, approved=True),
            "decline": partial(self._answer_proposal, approved=False),
            "uphold": partial(self._decide_appeal, outcome="upheld"),
            "reduce": partial(self._decide_appeal, outcome="reduced"),
            "overturn": partial(self._decide_appeal, outcome="overturned"),
        }

    async def _open(self, interaction: discord.Interaction, control: Control) -> None:
        await think(interaction)
        number = int(controls.submitted(interaction)[str(control)])
        _, case = await self._case(interaction, replace(control, subject=number))
        embed, view = await self.referee.board.render(case)
        await reply(interaction, embed=embed, view=view)

    async def _explain(self, interaction: discord.Interaction, control: Control) -> None:
        await think(interaction)
        _, case = await self._case(interaction, control)
        await reply(interaction, embed=explanation.of_case(case, case.exhibit, for_moderator=True))

    async def _label(
        self, interaction: discord.Interaction, control: Control, label: Label | None, source: LabelSource
    ) -> None:
        await interaction.response.defer()
        _, case = await self._case(interaction, control)
        await self._decide(
            interaction, case, self.referee.review.label(_press(interaction, control), label, source)
        )

    async def _relabel(self, interaction: discord.Interaction, control: Control, source: LabelSource) -> None:
        if interaction.type is discord.InteractionType.modal_submit:
            await self._label(interaction, control, Label(controls.submitted(interaction)["label"]), source)
        else:
            await self._case(interaction, control)
            dialog = controls.dialog(f"Case {control.subject}", control, controls.class_field())
            await interaction.response.send_modal(dialog)

    async def _answer_proposal(
        self, interaction: discord.Interaction, control: Control, approved: bool
    ) -> None:
        await interaction.response.defer()
        caller, case = await self._case(interaction, control)
        if approved and case.proposal:
            needed = f"{case.proposal.kind}_members"
            if not getattr(caller.member.guild_permissions, needed):
                raise ChatrefError(f"Approving this needs the {permission_name(needed)} permission.")
        decision = self.referee.review.answer_proposal(_press(interaction, control), approved=approved)
        await self._decide(interaction, case, decision)

    async def _decide_appeal(
        self, interaction: discord.Interaction, control: Control, outcome: AppealOutcome
    ) -> None:
        if interaction.type is not discord.InteractionType.modal_submit:
            await self._case(interaction, control)
            fields = [
                controls.text_field("reason", "Your reason", controls.MAX_REASON, "The member will read it.")
            ]
            if outcome == "reduced":
                hint = "Such as 10m or 1h, from when it began. Empty: a warning only. A ban is lifted."
                fields.append(controls.text_field("timeout", "New timeout", 20, hint, required=False))
            title = f"{control.verb.capitalize()} case {control.subject}"
            await interaction.response.send_modal(controls.dialog(title, control, *fields))
            return
        await interaction.response.defer()
        _, case = await self._case(interaction, control)
        given = controls.submitted(interaction)
        if not given.get("reason"):
            raise ChatrefError("The member is owed a reason. Nothing changed.")
        try:
            timeout = parse_duration(given["timeout"]) if given.get("timeout") else 0
        except ValueError as error:
            raise ChatrefError(f"Nothing changed: {error}.") from None
        press = _press(interaction, control)
        decision = self.referee.review.decide_appeal(press, outcome, storable(given["reason"]), timeout)
        await self._decide(interaction, case, decision)

    async def _case(self, interaction: discord.Interaction, control: Control) -> tuple[access.Caller, Case]:
        caller = await access.moderator(self.core, interaction)
        case = await self.core.store.cases.get(caller.guild.id, control.subject)
        if case is None or control.guild_id != caller.guild.id:
            raise no_such_case(control.subject)
        return caller, case

    async def _decide(self, interaction: discord.Interaction, seen: Case, decision: Awaitable[Case]) -> None:
        try:
            case = await decision
        except OutdatedError as outdated:
            current = await self.core.store.cases.get(seen.guild_id, seen.number) or seen
            embed, view = await self.referee.board.render(current)
            await reply(interaction, str(outdated), embed=embed, view=view)
            return
        if interaction.message and interaction.message.flags.ephemeral:  # The board cannot reach this copy.
            embed, view = await self.referee.board.render(case)
            await interaction.edit_original_response(content=None, embed=embed, view=view)
        else:
            await reply(interaction, decided(case))


def _press(interaction: discord.Interaction, control: Control) -> Press:
    return Press(control.guild_id, control.subject, control.detail, interaction.user.id)
