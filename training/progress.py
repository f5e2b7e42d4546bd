"""Progress with the time left: a bar in a terminal, a line a minute in a log."""

import logging
import time
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import TypeVar

from rich.console import Console
from rich.progress import track

T = TypeVar("T")

log = logging.getLogger(__name__)


def progress(items: Sequence[T], description: str) -> Iterator[T]:
    console = Console(stderr=True)
    if console.is_terminal:
        yield from track(items, description, console=console)
        return
    started = reported = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if (now := time.monotonic()) - reported >= 60:
            reported = now
            left = timedelta(seconds=round((now - started) / done * (len(items) - done)))
            log.info("%s: %d of %d, %s left", description, done, len(items), left)
