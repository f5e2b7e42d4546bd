"""What every part of the bot is handed."""

from dataclasses import dataclass

from discord.ext import commands

from chatref.bot.api import Api
from chatref.bot.guilds import Guilds
from chatref.bot.judges import Judges
from chatref.bot.limits import Clock
from chatref.bot.settings import BotSettings
from chatref.bot.store import Store
from chatref.bot.tasks import Tasks
from chatref.engine.config import Config
from chatref.engine.lexicons import Lexicons
from chatref.engine.second_opinion import SecondOpinion

Bot = commands.Bot | commands.AutoShardedBot


@dataclass(frozen=True)
class Core:
    bot: Bot
    config: Config
    settings: BotSettings
    clock: Clock
    store: Store
    guilds: Guilds
    lexicons: Lexicons
    judges: Judges
    second_opinion: SecondOpinion | None
    api: Api
    tasks: Tasks
