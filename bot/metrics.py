"""Prometheus figures. They are taken only when `monitoring.port` is set, and name no guild or member."""

from datetime import datetime

from cachetools import LRUCache
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Info, ProcessCollector

from chatref.bot.board import Board
from chatref.bot.case import Case, Kind, State
from chatref.bot.core import Core
from chatref.bot.enforcer import Enforcer
from chatref.bot.judges import Judges
from chatref.bot.limits import Clock
from chatref.bot.store.database import Database
from chatref.bot.store.statistics import DEGRADED, SKIPPED, StatisticsStore
from chatref.engine.labels import LABELS

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)


class Metrics:
    def __init__(self) -> None:
        # Not the global registry: a host has its own, and the extension can be loaded again.
        own = self.registry = CollectorRegistry()
        ProcessCollector(registry=own)
        self.verdicts = Counter("chatref_verdicts", "Messages judged", ["class"], registry=own)
        self.latency = Histogram(
            "chatref_latency_seconds", "From a message to its verdict", buckets=_SECONDS, registry=own
        )
        self.failed = Counter("chatref_failed_actions", "Actions that failed", ["action"], registry=own)
        self.shortfalls = {
            DEGRADED: Counter("chatref_degraded_messages", "Messages that lite stood in for", registry=own),
            SKIPPED: Counter("chatref_skipped_messages", "Messages that were not judged", registry=own),
        }
        self._depth = Gauge("chatref_queue_depth", "Messages waiting for the engine", registry=own)
        self._degraded = Counter("chatref_degraded_seconds", "Time in which lite stood in", registry=own)
        self._model = Info("chatref_model", "The model that is judging", registry=own)
        self._degraded_so_far = 0.0
        for label in LABELS:
            self.verdicts.labels(label)
        for kind in set(Kind) - {Kind.PAGE, Kind.ANNOUNCE}:
            self.failed.labels(kind)

    def statistics(self, database: Database, clock: Clock) -> StatisticsStore:
        return _MeteredStatistics(database, self, clock)

    def enforcer(self, core: Core, board: Board) -> Enforcer:
        return _MeteredEnforcer(core, board, self)

    def sample(self, judges: Judges, depth: int) -> None:
        self._depth.set(depth)
        before, self._degraded_so_far = self._degraded_so_far, judges.degraded_seconds
        self._degraded.inc(self._degraded_so_far - before)
        self._model.info({"version": judges.current.version, "profile": judges.current.profile})


class _MeteredStatistics(StatisticsStore):
    def __init__(self, database: Database, metrics: Metrics, clock: Clock) -> None:
        super().__init__(database)
        self._metrics, self._clock = metrics, clock

    def count(self, guild_id: int, at: datetime, name: str) -> None:
        super().count(guild_id, at, name)
        if name in self._metrics.shortfalls:
            self._metrics.shortfalls[name].inc()
        else:
            self._metrics.verdicts.labels(name).inc()
            self._metrics.latency.observe(max((self._clock() - at).total_seconds(), 0))


class _MeteredEnforcer(Enforcer):
    def __init__(self, core: Core, board: Board, metrics: Metrics) -> None:
        super().__init__(core, board)
        self._metrics = metrics
        self._counted = LRUCache[tuple[int, int, int], None](10_000)  # A case can be finished twice at once.

    async def finish(self, case: Case) -> Case:
        pending = {action.id for action in case.pending}
        case = await super().finish(case)
        for action in case.actions:
            key = (case.guild_id, case.number, action.id)
            if action.state is State.FAILED and action.id in pending and key not in self._counted:
                self._counted[key] = None
                self._metrics.failed.labels(action.kind).inc()
        return case
