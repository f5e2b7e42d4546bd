"""Everything that the bot keeps, on SQLite or PostgreSQL."""

from chatref.bot.store.cases import CaseStore
from chatref.bot.store.database import Database
from chatref.bot.store.erasure import Erasure
from chatref.bot.store.guilds import GuildStore
from chatref.bot.store.jobs import JobStore
from chatref.bot.store.labels import LabelStore
from chatref.bot.store.statistics import StatisticsStore


class Store:
    def __init__(self, database: Database, statistics: StatisticsStore | None = None) -> None:
        self.database = database
        self.cases = CaseStore(database)
        self.guilds = GuildStore(database)
        self.labels = LabelStore(database)
        self.statistics = statistics or StatisticsStore(database)
        self.jobs = JobStore(database)
        self.erasure = Erasure(database, self.cases)
