"""A retraining round in a process of its own, which yields the CPU, and its memory, to the bot."""

import asyncio
import json
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import psutil
from pydantic import ValidationError

from chatref.engine.config import Config
from chatref.engine.journal import Round

# -P keeps a host's own modules, in the working folder, from shadowing any import.
COMMAND = (sys.executable, "-P", "-m", "chatref.cli.retraining")
NICENESS = 15


async def train(config: Config, now: datetime) -> Round:
    """Cancelling this kills the process."""
    # A host may have made its configuration in code, so the process cannot read it from a file.
    order = json.dumps({"config": config.values, "source": config.source, "now": now}, default=str)
    try:
        process = await asyncio.create_subprocess_exec(
            *COMMAND,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            process_group=0,  # Ctrl-C goes to the bot alone, which then knows that the round is still due.
        )
    except OSError as error:
        return Round.failure(now, f"Its process did not start: {error}")
    try:
        _demote(process.pid)
        output, _ = await process.communicate(order.encode())
    finally:
        if process.returncode is None:
            with suppress(psutil.Error):
                for child in psutil.Process(process.pid).children(recursive=True):
                    child.kill()
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    try:
        return Round.model_validate_json(output.strip().rpartition(b"\n")[2])
    except ValidationError:
        killed = (process.returncode or 0) < 0
        reason = "was killed, most likely for lack of memory" if killed else "crashed; the bot's log says why"
        return Round.failure(now, f"Its process {reason}.")


def _demote(pid: int) -> None:
    with suppress(psutil.Error):
        psutil.Process(pid).nice(getattr(psutil, "IDLE_PRIORITY_CLASS", NICENESS))  # The first is Windows's.
    with suppress(OSError):  # When Linux runs out of memory, this process goes before the bot.
        Path(f"/proc/{pid}/oom_score_adj").write_text("1000")
