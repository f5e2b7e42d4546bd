"""Background work that a shutdown can wait for. No task idles: each ends when its work is done."""

import asyncio
import logging
import traceback
from collections.abc import Coroutine
from typing import Any

from chatref.engine.errors import ChatrefError

log = logging.getLogger(__name__)


def log_failure(what: str, error: BaseException) -> None:
    """Log where it failed, but not another library's message, which may quote what a member wrote."""
    reason = error if isinstance(error, ChatrefError) else type(error).__name__
    log.error("%s failed: %s\n%s", what, reason, "".join(traceback.format_tb(error.__traceback__)).rstrip())


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[object]] = set()

    def spawn(self, work: Coroutine[Any, Any, object]) -> None:
        task = asyncio.create_task(work, name=getattr(work, "__qualname__", None))
        self._running.add(task)
        task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[object]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log_failure(task.get_name(), error)

    async def drain(self, seconds: float) -> None:
        """Wait for all work, and the work that it starts. What outlasts `seconds` is cancelled."""
        try:
            async with asyncio.timeout(seconds):
                while self._running:
                    await asyncio.wait(self._running)
        except TimeoutError:
            log.warning("Stopping with %d tasks unfinished.", len(self._running))
            while self._running:
                for task in self._running:
                    task.cancel()
                await asyncio.wait(self._running)
