"""`/chatref policy`."""

from typing import Any, Literal

import discord
from discord import app_commands
from pydantic import ValidationError

from chatref.bot import access
from chatref.bot.cogs.base import CLASSES, RefereeCog, answers, reply, think
from chatref.bot.views import overview
from chatref.engine.errors import ChatrefError
from chatref.engine.labels import Label
from chatref.engine.policy import Rungs
from chatref.engine.request import Sensitivity


class PolicyCommands(RefereeCog):
    @app_commands.command(description="See or change the ladder, the sensitivity and the safeguards")
    @app_commands.rename(label="class")
    @app_commands.choices(label=CLASSES)
    @app_commands.describe(
        label="The class whose steps you change",
        sure="A step for each offence, with ; between. Example: delete, warn; delete, timeout 1h, page; ban",
        unsure="The step for an unsure verdict: none, or some of review, delete, page",
        sensitivity="How readily a message goes to review. It never changes who is punished",
        strike_days="Days for which a strike counts",
        repeated_insults="Review when a member insults the same person this often. 0: never",
        automatic_removal="Kick and ban without a moderator's click",
        reclaimed="What becomes of a slur that is reclaimed, quoted or discussed",
        second_opinion="Send unsure severe messages, without names, to Anthropic's Claude",
        reset="Go back to the default ladder, for the class or altogether",
    )
    @answers
    async def policy(
        self,
        interaction: discord.Interaction,
        label: str | None = None,
        sure: app_commands.Range[str, 1, 500] | None = None,
        unsure: app_commands.Range[str, 1, 100] | None = None,
        sensitivity: Sensitivity | None = None,
        strike_days: app_commands.Range[int, 1, 365] | None = None,
        repeated_insults: app_commands.Range[int, 0, 100] | None = None,
        automatic_removal: bool | None = None,
        reclaimed: Literal["review", "allow"] | None = None,
        second_opinion: bool | None = None,
        reset: bool = False,
    ) -> None:
        await think(interaction)
        own = _given(sensitivity=sensitivity, reclaimed=reclaimed, second_opinion=second_opinion)
        ladder = _given(
            strike_days=strike_days, repeated_insults=repeated_insults, automatic_removal=automatic_removal
        )
        changing = own or ladder or sure or unsure or reset
        caller = await (access.manager if changing else access.moderator)(self.core, interaction)
        if second_opinion and self.core.second_opinion is None:
            raise ChatrefError(
                "A second opinion needs the bot's operator to set ANTHROPIC_API_KEY. Nothing changed."
            )
        said = [f"set {name} to {value}" for name, value in (own | ladder).items()]
        kept = caller.rules.settings.ladder
        if reset:
            kept = {key: value for key, value in kept.items() if label and key != label}
            said.insert(0, f"reset the ladder{f' for {Label(label).display}' if label else ''}")
        if sure or unsure:
            if not label:
                raise ChatrefError("Choose the class whose steps you want to change. Nothing changed.")
            rungs = _edited(caller.rules.ladder.rungs(Label(label)), sure, unsure)
            ladder[label] = rungs.model_dump(mode="json")
            steps = "; ".join(map(str, rungs.sure))
            said.append(f"set {Label(label).display} to `{steps}` when sure and `{rungs.unsure}` when unsure")
        if changing:
            await self.log_change(interaction, f"{'; '.join(said)}.", ladder=kept | ladder, **own)
        await reply(interaction, embed=overview.policy(await self.core.guilds.rules(caller.guild.id)))


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _edited(rungs: Rungs, sure: str | None, unsure: str | None) -> Rungs:
    steps = [step for step in sure.split(";") if step.strip()] if sure else rungs.sure
    try:
        return Rungs.model_validate({"unsure": unsure or rungs.unsure, "sure": steps})
    except ValidationError as error:
        problem = error.errors()[0]
        reason = problem.get("ctx", {}).get("error", "a ladder has 1 to 10 steps")
        raise ChatrefError(f"Nothing changed. In `{problem['loc'][0]}`, {reason}.") from None
