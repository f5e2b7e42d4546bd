"""The bot's parts, put together. Cogs are handed this and nothing else."""

import asyncio
from datetime import datetime
from importlib.util import find_spec
from typing import TYPE_CHECKING

import discord

from chatref.bot.api import Api
from chatref.bot.board import Board
from chatref.bot.core import Bot, Core
from chatref.bot.docket import Docket
from chatref.bot.enforcer import Enforcer
from chatref.bot.guilds import Guilds
from chatref.bot.judges import Judges
from chatref.bot.learning import Learning
from chatref.bot.limits import Clock
from chatref.bot.pipeline import Pipeline
from chatref.bot.review import Review
from chatref.bot.settings import BotSettings, MonitoringSettings, RetrainingSettings
from chatref.bot.store import Store
from chatref.bot.store.database import Database, database_url
from chatref.bot.sweeps import Sweeps
from chatref.bot.tasks import Tasks
from chatref.bot.tuning import tune_interpreter
from chatref.engine.config import Config
from chatref.engine.errors import ChatrefError
from chatref.engine.lexicons import Lexicons
from chatref.engine.policy import Ladder, load_ladder
from chatref.engine.second_opinion import SecondOpinion
from chatref.engine.settings import EngineSettings

if TYPE_CHECKING:  # These need the `metrics` extra.
    from chatref.bot.metrics import Metrics
    from chatref.bot.monitoring import Monitor


def utcnow() -> datetime:
    return discord.utils.utcnow()


def read_config(config: Config) -> tuple[BotSettings, Ladder, Lexicons]:
    """A bad configuration or lexicon is refused here, before anything connects or loads."""
    lexicons = Lexicons.load(config.section("engine", EngineSettings).lexicons)
    config.section("retraining", RetrainingSettings)
    if config.section("monitoring", MonitoringSettings).port is not None and not find_spec(
        "prometheus_client"
    ):
        raise ChatrefError(
            "monitoring.port needs prometheus-client. In Chatref's folder, run: pip install '.[metrics]'"
        )
    return config.section("bot", BotSettings), load_ladder(config), lexicons


class Referee:
    def __init__(self, core: Core, metrics: "Metrics | None" = None) -> None:
        self.core = core
        self.board = Board(core)
        self.enforcer = metrics.enforcer(core, self.board) if metrics else Enforcer(core, self.board)
        self.docket = Docket(core, self.enforcer, self.board)
        self.pipeline = Pipeline(core, self.docket, self.board)
        self.review = Review(core, self.enforcer)
        self.sweeps = Sweeps(core, self.enforcer)
        self.learning = Learning(core)
        self.monitor: Monitor | None = None

    @classmethod
    async def open(cls, bot: Bot, config: Config, judges: Judges | None, clock: Clock) -> "Referee":
        settings, ladder, lexicons = await asyncio.to_thread(read_config, config)
        url = database_url(settings.database_url, config.data_dir)
        second_opinion = SecondOpinion.from_config(config)
        judges = judges or await Judges.load(config)
        monitoring, metrics = config.section("monitoring", MonitoringSettings), None
        if monitoring.port is not None:
            from chatref.bot.metrics import Metrics
            from chatref.bot.monitoring import Monitor

            metrics = Metrics()
        database = await Database.open(url)
        store = Store(database, metrics.statistics(database, clock) if metrics else None)
        guilds = Guilds(store, ladder, lexicons, clock)
        api = Api(clock)
        api.pace(bot)
        tune_interpreter()
        referee = cls(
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
                api,
                Tasks(),
            ),
            metrics,
        )
        if metrics:
            referee.monitor = Monitor(referee.core, referee.pipeline, metrics)
            try:
                await referee.monitor.start(monitoring.host, monitoring.port or 0)
            except BaseException:
                await referee.close()
                raise
        return referee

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
            await self.learning.stop()
            await self.core.tasks.drain(self.core.settings.drain_seconds)
            await self.core.store.statistics.flush()
        finally:
            if self.monitor:
                await self.monitor.close()
            await self.core.store.database.close()
            self.core.judges.close()
            if self.core.second_opinion:
                await self.core.second_opinion.close()
