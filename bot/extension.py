"""Adding Chatref to a bot."""

from discord.ext import commands

from chatref.bot.checkup import PORTAL
from chatref.bot.cogs.appeals import AppealCog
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
    added: list[commands.Cog] = []
    try:
        for kind in COGS:
            await bot.add_cog(cog := kind(referee))
            added.append(cog)
    except BaseException:
        for loaded in added:
            await bot.remove_cog(loaded.qualified_name)
        await referee.close()
        raise
    return referee
