"""The bot's parts, put together. Cogs are handed this and nothing else."""

import asyncio
from datetime import datetime

import discord

from chatref.bot.api import Api
from chatref.bot.board import Board
from chatref.bot.core import Bot, Core
from chatref.bot.docket import Docket
from chatref.bot.enforcer import Enforcer
from chatref.bot.guilds import Guilds
from chatref.bot.judges import Judges
from chatref.bot.limits import Clock
from chatref.bot.pipeline import Pipeline
from chatref.bot.review import Review
from chatref.bot.settings import BotSettings
from chatref.bot.store import Store
from chatref.bot.store.database import Database, database_url
from chatref.bot.sweeps import Sweeps
from chatref.bot.tasks import Tasks
from chatref.engine.config import Config
from chatref.engine.lexicons import Lexicons
from chatref.engine.policy import Ladder, load_ladder
from chatref.engine.second_opinion import SecondOpinion
from chatref.engine.settings import EngineSettings


def utcnow() -> datetime:
    return discord.utils.utcnow()


def read_config(config: Config) -> tuple[BotSettings, Ladder, Lexicons]:
    """A bad configuration or lexicon is refused here, before anything connects or loads."""
    lexicons = Lexicons.load(config.section("engine", EngineSettings).lexicons)
    return config.section("bot", BotSettings), load_ladder(config), lexicons


class Referee:
    def __init__(self, core: Core) -> None:
        self.core = core
        self.board = Board(core)
        self.enforcer = Enforcer(core, self.board)
        self.docket = Docket(core, self.enforcer, self.board)
        self.pipeline = Pipeline(core, self.docket, self.board)
        self.review = Review(core, self.enforcer)
        self.sweeps = Sweeps(core, self.enforcer)

    @classmethod
    async def open(cls, bot: Bot, config: Config, judges: Judges | None, clock: Clock) -> "Referee":
        settings, ladder, lexicons = await asyncio.to_thread(read_config, config)
        url = database_url(settings.database_url, config.data_dir)
        second_opinion = SecondOpinion.from_config(config)
        judges = judges or await Judges.load(config)
        store = Store(await Database.open(url))
        guilds = Guilds(store, ladder, lexicons, clock)
        return cls(
            Core(
                bot,
                config,
                settings,
                clock,
                store,
                guilds,
                lexicons,
                judges,
                second_opinion,
                Api(clock),
                Tasks(),
            )
        )

    async def forget(self, guild_id: int, user_id: int) -> int:
        """Erase a member's words from the database, memory and cards. Returns how many cases had any."""
        cases = await self.core.store.erasure.member(guild_id, user_id)
        self.pipeline.history.forget(guild_id, user_id)
        await self.core.guilds.reload(guild_id)
        for case in cases:
            self.board.show(case)
        return len(cases)

    async def close(self) -> None:
        """Judge what is queued and finish what is under way, within `bot.drain_seconds`."""
        try:
            await self.core.tasks.drain(self.core.settings.drain_seconds)
            await self.core.store.statistics.flush()
        finally:
            await self.core.store.database.close()
            self.core.judges.close()
            if self.core.second_opinion:
                await self.core.second_opinion.close()
