"""Of all the processes that share a database, one runs each scheduled job."""

import asyncio
import logging
import uuid
from collections.abc import Callable, Coroutine
from datetime import datetime, timedelta
from typing import Any

from chatref.bot.limits import Clock
from chatref.bot.store.jobs import JobStore
from chatref.bot.tasks import log_failure

log = logging.getLogger(__name__)

LEASE = timedelta(minutes=10)  # How long a job stays with a process that has died.
RENEW_SECONDS = 60.0


async def run_once(
    jobs: JobStore, clock: Clock, name: str, due: datetime, work: Callable[[], Coroutine[Any, Any, None]]
) -> bool:
    """Do the run that was due, unless another process has or is. One that is interrupted stays due."""
    holder, until = uuid.uuid4().hex, clock() + LEASE
    if not await jobs.claim(name, holder, due, clock(), until):
        return False
    task = asyncio.create_task(work())
    try:
        while not (await asyncio.wait([task], timeout=RENEW_SECONDS))[0]:
            try:
                held = await jobs.renew(name, holder, later := clock() + LEASE)
                until = later
            except Exception as error:  # An hour's training should outlast a database's restart.
                log_failure(f"Renewing the lease on {name}", error)
                held = clock() + timedelta(seconds=2 * RENEW_SECONDS) < until
            if not held:
                log.warning("Stopping %s, which another process may have taken over.", name)
                return False
        task.result()
        return True
    finally:
        # A run that raised counts as done, or it would fail again every minute.
        done_at = max(clock(), due) if task.done() and not task.cancelled() else None
        task.cancel()
        await asyncio.wait([task])
        await jobs.release(name, holder, done_at)
