"""The running engines: the one that the operator chose, and `lite` to stand in for it."""

import asyncio
import logging
import math
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from chatref.bot.tasks import log_failure
from chatref.engine.config import Config
from chatref.engine.core import Engine
from chatref.engine.errors import ChatrefError
from chatref.engine.registry import live_bundle
from chatref.engine.request import Judge, Request
from chatref.engine.settings import EngineSettings
from chatref.engine.verdict import Flag, Verdict

log = logging.getLogger(__name__)

LOADING = "the full models are still loading"
OVERLOADED = "more messages are arriving than the full models can judge"
FAILING = "the full models are not answering"
_REST_SECONDS = 30  # How long a service that is down is left alone, so that no batch waits for it.
_RETRY_SECONDS = 900  # Between attempts at a promoted bundle that did not load.
_EPISODE_SECONDS = 10  # Degraded batches that are closer than this are one stretch of time.


@dataclass(frozen=True, slots=True)
class Engines:
    main: Judge | None
    lite: Judge
    trouble: str = ""  # Why there is no `main`.


class Judges:
    def __init__(self, main: Judge | None, lite: Judge | None = None) -> None:
        stand_in = lite or main
        if stand_in is None:
            raise ValueError("At least one engine is needed.")
        self.engines = Engines(main, stand_in, "" if main else LOADING)
        self._rest_until = 0.0
        self.degraded_seconds = 0.0
        self._last_trouble, self._troubled_at = "", -math.inf
        self._failing = False
        self._accounts = threading.Lock()
        # Engines that a host handed in have no configuration, and do not follow promotions.
        self._config: Config | None = None
        self._bundle: Path | None = None
        self._refused: tuple[Path | None, float] = (None, 0.0)
        self._following = asyncio.Lock()

    @classmethod
    async def load(cls, config: Config) -> "Judges":
        """Return as soon as `lite` can judge. `full` takes over when it has loaded."""
        settings = config.section("engine", EngineSettings)
        bundle = await asyncio.to_thread(live_bundle, config)
        lite = await asyncio.to_thread(Engine.load, profile="lite", config=config)
        if settings.url:
            from chatref.engine.remote import RemoteEngine

            judges = cls(RemoteEngine(settings.url, timeout=settings.url_timeout), lite)
        elif settings.profile == "lite":
            judges = cls(lite)
        else:
            judges = cls(None, lite)
            # A daemon thread, so that a first start's long download never holds up a shutdown.
            threading.Thread(
                target=judges._load_full, args=(config,), name="chatref-load", daemon=True
            ).start()
        judges._config, judges._bundle = config, bundle
        return judges

    @property
    def current(self) -> Judge:
        engines = self.engines
        return engines.lite if self._failing else engines.main or engines.lite

    @property
    def trouble(self) -> str:
        """Why `lite` is standing in, if it is."""
        recent = time.monotonic() - self._troubled_at < _EPISODE_SECONDS
        overloaded = OVERLOADED if recent and self._last_trouble == OVERLOADED else ""
        return self.engines.trouble or (FAILING if self._failing else overloaded)

    @property
    def summary(self) -> str:
        because = f", because {self.trouble}" if self.trouble else ""
        return f"{self.current.version}, {self.current.profile} profile{because}"

    async def follow(self, *, wait: bool = True) -> None:
        """Take up the live bundle if it has changed. The old engines answer until the new ones have."""
        if self._config is None or self.engines.trouble == LOADING or (self._following.locked() and not wait):
            return
        async with self._following:
            bundle = await asyncio.to_thread(live_bundle, self._config)
            refused, until = self._refused
            if bundle == self._bundle or (not wait and bundle == refused and time.monotonic() < until):
                return
            try:
                await asyncio.to_thread(self._take_up, bundle, self._config)
            except Exception as error:
                self._refused = (bundle, time.monotonic() + _RETRY_SECONDS)
                raise ChatrefError(
                    f"{bundle.name} did not load, so {self.current.version} is still judging: {error}"
                ) from error
            self._bundle = bundle

    def _take_up(self, bundle: Path, config: Config) -> None:
        settings = config.section("engine", EngineSettings)
        lite = Engine.load(bundle, profile="lite", config=config)
        own = lite if settings.url or settings.profile == "lite" else Engine.load(bundle, config=config)
        own.judge([Request("ready", thorough=True)])  # A bundle that cannot judge fails here.
        self.swap(self.engines.main if settings.url and self.engines.main else own, lite)
        log.info("Now judging with %s.", lite.version)

    def _load_full(self, config: Config) -> None:
        before = self.engines
        try:
            loaded = Engines(Engine.load(profile="full", config=config), before.lite)
            log.info("The full models are ready.")
        except Exception as error:
            log.error("Staying on lite: %s", error, exc_info=not isinstance(error, ChatrefError))
            loaded = Engines(None, before.lite, "the full models could not be loaded; the bot's log says why")
        if self.engines is before:
            self.engines = loaded

    def swap(self, main: Judge, lite: Judge | None = None) -> None:
        """Replace the engines at once. A batch that is under way finishes on the old ones."""
        self.engines = Engines(main, lite or self.engines.lite)
        self._rest_until, self._failing = 0.0, False

    def judge(self, requests: Sequence[Request], *, overloaded: bool = False) -> tuple[list[Verdict], str]:
        """The verdicts, and why `lite` stood in, if it did. This blocks."""
        engines, began = self.engines, time.monotonic()
        if engines.main is None:
            trouble = engines.trouble
        elif engines.main is engines.lite:
            return engines.main.judge(requests), ""
        elif overloaded:
            trouble = OVERLOADED
        else:
            trouble = FAILING
            try:
                if time.monotonic() >= self._rest_until:
                    verdicts = engines.main.judge(requests)
                    self._failing = False
                    return verdicts, ""
            except Exception as error:
                self._failing = True
                log_failure("The engine", error)
                if isinstance(error, ChatrefError):
                    self._rest_until = time.monotonic() + _REST_SECONDS
        verdicts = engines.lite.judge(requests)
        self._account(trouble, began)
        return [replace(v, flags=tuple(dict.fromkeys((*v.flags, Flag.DEGRADED)))) for v in verdicts], trouble

    def _account(self, trouble: str, began: float) -> None:
        with self._accounts:
            now = time.monotonic()
            since = self._troubled_at if began - self._troubled_at < _EPISODE_SECONDS else began
            self.degraded_seconds += now - since
            self._last_trouble, self._troubled_at = trouble, now

    def close(self) -> None:
        """A remote engine holds connections."""
        if close := getattr(self.engines.main, "close", None):
            close()

    async def ask(self, *requests: Request) -> list[Verdict]:
        """Judge for a command, outside the queue."""
        verdicts, _ = await asyncio.to_thread(self.judge, requests)
        return verdicts
