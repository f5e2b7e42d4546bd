"""`/explain`. Moderators can ask about anything that they can read; members, about their own cases."""

import re
from collections.abc import Mapping

import discord
from discord import app_commands

from chatref.bot import access
from chatref.bot.case import Case, no_such_case
from chatref.bot.cogs.base import ControlCog, Handler, MenuCallback, answers, reply, think
from chatref.bot.posts import read_message, storable
from chatref.bot.views import explanation
from chatref.bot.views.controls import Control
from chatref.engine.errors import ChatrefError

_NUMBER = re.compile(r"(?:case\s*)?#?([0-9]{1,9})", re.IGNORECASE)
_LINK = re.compile(
    r"<?https://(?:\w+\.)?discord(?:app)?\.com/channels/(@me|[0-9]{1,19})/([0-9]{1,19})/([0-9]{1,19})/?>?"
)
# One answer for every refusal, so that it says nothing of what Chatref thinks of a message.
_NOT_YOURS = "You can only ask about a case of your own in which Chatref acted. Its number is in your notice."
_MAX_ID = 2**63 - 1


class ExplainCog(ControlCog, name="Chatref explain"):
    def menus(self) -> Mapping[str, MenuCallback]:
        return {"Explain": self._menu}

    def handlers(self) -> Mapping[str, Handler]:
        return {"why": self._from_notice}

    @app_commands.command(description="Why Chatref judged a message as it did")
    @app_commands.describe(what="A case number, a message link, or any text")
    @app_commands.guild_only()
    @answers
    async def explain(
        self, interaction: discord.Interaction, what: app_commands.Range[str, 1, 4_000]
    ) -> None:
        await think(interaction)
        caller = await access.caller(self.core, interaction)
        what = storable(what).strip()
        if number := _NUMBER.fullmatch(what):
            case = await self.core.store.cases.get(caller.guild.id, int(number[1]))
            if case is None and caller.moderates:
                raise no_such_case(int(number[1]))
            embed = _of_case(case, interaction.user.id, caller.moderates)
        elif link := _LINK.fullmatch(what):
            if link[1] != str(caller.guild.id) or int(link[3]) > _MAX_ID:
                raise ChatrefError("That link is not to a message in this server.")
            embed = await self._of_message(caller, int(link[2]), int(link[3]))
        elif caller.moderates:
            embed = await self._of_text(caller, what)
        else:
            raise ChatrefError(_NOT_YOURS)
        await reply(interaction, embed=embed)

    @answers
    async def _menu(self, interaction: discord.Interaction, message: discord.Message) -> None:
        await think(interaction)
        caller = await access.caller(self.core, interaction)
        await reply(
            interaction, embed=await self._of_message(caller, message.channel.id, message.id, message)
        )

    async def _from_notice(self, interaction: discord.Interaction, control: Control) -> None:
        await think(interaction)
        case = await self.core.store.cases.get(control.guild_id, control.subject)
        await reply(interaction, embed=_of_case(case, interaction.user.id, moderates=False))

    async def _of_message(
        self, caller: access.Caller, channel_id: int, message_id: int, message: discord.Message | None = None
    ) -> discord.Embed:
        cases = await self.core.store.cases.about(caller.guild.id, message_id)
        if cases or not caller.moderates:
            case = min(cases, key=lambda case: case.welfare, default=None)
            return _of_case(case, caller.member.id, caller.moderates, message_id)
        message = message or await access.fetch_message(self.core, caller, channel_id, message_id)
        posts = read_message(message, self.core.clock())
        if not posts:
            raise ChatrefError("Chatref does not judge that message: it has no text, or a bot wrote it.")
        embed = await self._of_text(caller, posts[0].text)
        exempt = " Its channel or its author's role is exempt." if caller.rules.exempts(posts[0]) else ""
        embed.description = f"This message has no case.{exempt}\n{embed.description}"
        return embed

    async def _of_text(self, caller: access.Caller, text: str) -> discord.Embed:
        (verdict,) = await self.core.judges.ask(caller.rules.request(text, thorough=True))
        return explanation.of_text(text, verdict, caller.rules)


def _of_case(
    case: Case | None, user_id: int, moderates: bool, message_id: int | None = None
) -> discord.Embed:
    if case is None or not (moderates or (case.author_id == user_id and case.touched)):
        raise ChatrefError(_NOT_YOURS)
    exhibit = case.exhibit
    if moderates and message_id not in exhibit.message_ids:
        exhibit = next((e for e in reversed(case.exhibits) if message_id in e.message_ids), exhibit)
    return explanation.of_case(case, exhibit, for_moderator=moderates)
