"""Adding Chatref to a bot."""

from collections.abc import Sequence

from discord import AppCommandType

from chatref.bot.checkup import PORTAL
from chatref.bot.cogs.appeals import AppealCog
from chatref.bot.cogs.base import RefereeCog
from chatref.bot.cogs.cards import CardCog
from chatref.bot.cogs.chatref import ChatrefCog
from chatref.bot.cogs.explain import ExplainCog
from chatref.bot.cogs.lexicon import LexiconCog
from chatref.bot.cogs.listener import ListenerCog
from chatref.bot.cogs.reports import ReportCog
from chatref.bot.cogs.upkeep import UpkeepCog
from chatref.bot.core import Bot
from chatref.bot.judges import Judges
from chatref.bot.limits import Clock
from chatref.bot.referee import Referee, utcnow
from chatref.engine.config import Config
from chatref.engine.errors import ChatrefError

# Cogs are unloaded in this order too, so listening stops first and the database closes last.
COGS = (ListenerCog, CardCog, ExplainCog, AppealCog, ReportCog, LexiconCog, ChatrefCog, UpkeepCog)


async def install(
    bot: Bot, config: Config | None = None, *, judges: Judges | None = None, clock: Clock = utcnow
) -> Referee:
    """What `load_extension` does, for a host that has its own configuration, engines or clock."""
    if not (bot.intents.message_content and bot.intents.guild_messages and bot.intents.guilds):
        raise ChatrefError(
            "Chatref needs the guilds, guild_messages and message_content intents. Set them on your bot's "
            f"Intents, and switch on Message Content under Bot at {PORTAL}"
        )
    referee = await Referee.open(bot, config or Config.load(), judges, clock)
    cogs = [kind(referee) for kind in COGS]
    try:
        _check_names(bot, cogs)
        for cog in cogs:
            await bot.add_cog(cog)
    except BaseException:
        for cog in cogs:
            if cog in bot.cogs.values():
                await bot.remove_cog(cog.qualified_name)
        await referee.close()
        raise
    return referee


def _check_names(bot: Bot, cogs: Sequence[RefereeCog]) -> None:
    """discord.py leaves a cog half loaded when one of its commands clashes."""
    for cog in cogs:
        names = [
            command.name for command in ([cog.app_command] if cog.app_command else cog.get_app_commands())
        ]
        taken = [name for name in names if bot.tree.get_command(name)]
        taken += [name for name in cog.menus() if bot.tree.get_command(name, type=AppCommandType.message)]
        if taken:
            raise ChatrefError(f"Chatref needs the command name {taken[0]!r}, which this bot already uses.")
