"""The running engines: the one that the operator chose, and `lite` to stand in for it."""

import asyncio
import logging
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from chatref.bot.tasks import log_failure
from chatref.engine.config import Config
from chatref.engine.core import Engine
from chatref.engine.errors import ChatrefError
from chatref.engine.request import Judge, Request
from chatref.engine.settings import EngineSettings
from chatref.engine.verdict import Flag, Verdict

log = logging.getLogger(__name__)

LOADING = "the full models are still loading"
OVERLOADED = "more messages are arriving than the full models can judge"
FAILING = "the full models are not answering"
_REST_SECONDS = 30  # How long a service that is down is left alone, so that no batch waits for it.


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

    @classmethod
    async def load(cls, config: Config) -> "Judges":
        """Return as soon as `lite` can judge. `full` takes over when it has loaded."""
        settings = config.section("engine", EngineSettings)
        lite = await asyncio.to_thread(Engine.load, profile="lite", config=config)
        if settings.url:
            from chatref.engine.remote import RemoteEngine

            return cls(RemoteEngine(settings.url, timeout=settings.url_timeout), lite)
        if settings.profile == "lite":
            return cls(lite)
        judges = cls(None, lite)
        # A daemon thread, so that a first start's long download never holds up a shutdown.
        threading.Thread(target=judges._load_full, args=(config,), name="chatref-load", daemon=True).start()
        return judges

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
        self._rest_until = 0.0

    def judge(self, requests: Sequence[Request], *, overloaded: bool = False) -> tuple[list[Verdict], str]:
        """The verdicts, and why `lite` stood in, if it did. This blocks."""
        engines = self.engines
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
                    return engines.main.judge(requests), ""
            except Exception as error:
                log_failure("The engine", error)
                if isinstance(error, ChatrefError):
                    self._rest_until = time.monotonic() + _REST_SECONDS
        verdicts = engines.lite.judge(requests)
        return [replace(v, flags=tuple(dict.fromkeys((*v.flags, Flag.DEGRADED)))) for v in verdicts], trouble

    def close(self) -> None:
        """A remote engine holds connections."""
        if close := getattr(self.engines.main, "close", None):
            close()

    async def ask(self, *requests: Request) -> list[Verdict]:
        """Judge for a command, outside the queue."""
        verdicts, _ = await asyncio.to_thread(self.judge, requests)
        return verdicts
