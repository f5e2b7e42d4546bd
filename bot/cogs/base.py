"""What the cogs share: private replies, and errors that a person can act on."""

from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from chatref.bot.referee import Referee
from chatref.bot.settings import OFFENCES
from chatref.bot.tasks import log_failure
from chatref.bot.views.controls import Control
from chatref.bot.views.text import NO_PINGS
from chatref.engine.errors import ChatrefError

P = ParamSpec("P")
CogT = TypeVar("CogT")
Handler = Callable[[discord.Interaction, Control], Awaitable[None]]
MenuCallback = Callable[[discord.Interaction, discord.Message], Coroutine[Any, Any, None]]

CLASSES = [app_commands.Choice(name=label.display, value=label.value) for label in OFFENCES]


async def reply(interaction: discord.Interaction, content: str | None = None, **parts: Any) -> None:
    """Only the person who asked sees it."""
    send = interaction.followup.send if interaction.response.is_done() else interaction.response.send_message
    await send(content or "", ephemeral=True, allowed_mentions=NO_PINGS, **parts)


async def think(interaction: discord.Interaction) -> None:
    """Discord waits three seconds for a first answer."""
    await interaction.response.defer(ephemeral=True, thinking=True)


def answers(
    callback: Callable[Concatenate[CogT, discord.Interaction, P], Coroutine[Any, Any, None]],
) -> Callable[Concatenate[CogT, discord.Interaction, P], Coroutine[Any, Any, None]]:
    """Reply to errors here, so that none reaches the host's handlers, or its log with a member's words."""

    @wraps(callback)
    async def guarded(
        self: CogT, interaction: discord.Interaction, /, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        try:
            await callback(self, interaction, *args, **kwargs)
        except ChatrefError as error:
            await reply(interaction, str(error)[:1_900])
        except Exception as error:
            log_failure(callback.__qualname__, error)
            await reply(interaction, "That did not work. Please try again; the bot's log has the details.")

    return guarded


def choices(pairs: Iterable[tuple[str, str]], typed: str) -> list[app_commands.Choice[str]]:
    """Autocomplete from (name, value) pairs, within Discord's limits."""
    typed = typed.casefold().strip()
    found = [(n, v) for n, v in pairs if len(v) <= 100 and (typed in n.casefold() or typed in v.casefold())]
    return [app_commands.Choice(name=name[:100], value=value) for name, value in found[:25]]


class RefereeCog(commands.Cog):
    def __init__(self, referee: Referee) -> None:
        self.referee, self.core = referee, referee.core

    def menus(self) -> Mapping[str, MenuCallback]:
        """Message context menus, by name."""
        return {}

    async def cog_load(self) -> None:
        for name, callback in self.menus().items():
            menu = app_commands.ContextMenu(name=name, callback=callback)
            self.core.bot.tree.add_command(app_commands.guild_only(menu))

    async def cog_unload(self) -> None:
        for name in self.menus():
            self.core.bot.tree.remove_command(name, type=discord.AppCommandType.message)

    async def log_change(self, interaction: discord.Interaction, summary: str, **fields: Any) -> None:
        """Change the guild's settings, and say in the review channel who did."""
        guild_id = interaction.guild_id or 0
        await self.core.guilds.change(guild_id, interaction.user.id, summary, **fields)
        self.referee.board.tell(guild_id, f"{interaction.user.mention} {summary}")


class ControlCog(RefereeCog):
    """A cog that answers buttons, menus and dialogs by the verb in their custom id."""

    def handlers(self) -> Mapping[str, Handler]:
        raise NotImplementedError

    @commands.Cog.listener()
    @answers
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if (control := Control.read(interaction)) and (handler := self.handlers().get(control.verb)):
            await handler(interaction, control)
