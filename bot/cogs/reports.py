"""The menus with which anyone reports a message, and a moderator labels one."""

from collections.abc import Mapping
from dataclasses import replace

import discord

from chatref.bot import access
from chatref.bot.case import Case, Origin
from chatref.bot.cogs.base import ControlCog, Handler, MenuCallback, answers, reply, think
from chatref.bot.limits import Limiter
from chatref.bot.posts import Post, read_message
from chatref.bot.referee import Referee
from chatref.bot.review import Press
from chatref.bot.views import controls
from chatref.bot.views.controls import Control
from chatref.bot.views.phrases import decided
from chatref.engine.errors import ChatrefError
from chatref.engine.labels import Label


class ReportCog(ControlCog, name="Chatref reports"):
    def __init__(self, referee: Referee) -> None:
        super().__init__(referee)
        self._reports = Limiter(self.core.settings.reports_per_hour, 3_600, self.core.clock)

    def menus(self) -> Mapping[str, MenuCallback]:
        return {"Report to moderators": self._report, "Label message": self._ask_for_label}

    def handlers(self) -> Mapping[str, Handler]:
        return {"label": self._label}

    @answers
    async def _report(self, interaction: discord.Interaction, message: discord.Message) -> None:
        await think(interaction)
        caller = await access.caller(self.core, interaction)
        post = self._post(caller, message)
        if not self._reports.allow((caller.guild.id, caller.member.id)):
            raise ChatrefError("You have reported many messages this hour. Please tell a moderator directly.")
        self.referee.enforcer.start(await self._bring(caller, post, Origin.REPORT))
        # The same answer whatever Chatref thinks of the message.
        await reply(interaction, "Thank you. Your report is with the moderators, and its author is not told.")

    @answers
    async def _ask_for_label(self, interaction: discord.Interaction, message: discord.Message) -> None:
        caller = await access.moderator(self.core, interaction)
        self._post(caller, message)
        control = Control("label", caller.guild.id, message.channel.id, message.id)
        await interaction.response.send_modal(
            controls.dialog("Label message", control, controls.class_field())
        )

    async def _label(self, interaction: discord.Interaction, control: Control) -> None:
        await think(interaction)
        caller = await access.moderator(self.core, interaction)
        label = Label(controls.submitted(interaction)["label"])
        message = await access.fetch_message(self.core, caller, control.subject, control.detail)
        case = await self._bring(caller, self._post(caller, message), Origin.MODERATOR)
        press = Press(caller.guild.id, case.number, case.decisions, caller.member.id)
        await reply(interaction, decided(await self.referee.review.label(press, label, "label", message.id)))

    def _post(self, caller: access.Caller, message: discord.Message) -> Post:
        posts = read_message(message, message.edited_at or message.created_at)
        if not posts:
            raise ChatrefError(
                "Chatref reads members' text only. Please tell a moderator about this one directly."
            )
        if message.author.id == caller.member.id:
            raise ChatrefError("That is your own message.")
        return replace(posts[0], context=self.referee.pipeline.history.before(posts[0]))

    async def _bring(self, caller: access.Caller, post: Post, origin: Origin) -> Case:
        (verdict,) = await self.core.judges.ask(caller.rules.request(post.text, thorough=True))
        return await self.referee.docket.bring(post, verdict, origin, caller.member.id)
