"""Refuse a load that would get the process killed."""

from pathlib import Path

import psutil

from chatref.engine.errors import ChatrefError

_CGROUP = Path("/sys/fs/cgroup")


def available_memory() -> int:
    """Free bytes, within a container's limit where there is one."""
    free = int(psutil.virtual_memory().available)
    try:
        limit = int((_CGROUP / "memory.max").read_text())
        used = dict(line.split() for line in (_CGROUP / "memory.stat").read_text().splitlines())["anon"]
    except (OSError, ValueError, KeyError):  # No cgroup, or its limit is "max".
        return free
    return min(free, limit - int(used))


def require_memory(needed: int, purpose: str) -> None:
    if (free := available_memory()) < needed:
        raise ChatrefError(
            f"{purpose} needs {needed / 1e9:.1f} GB of free memory, and {free / 1e9:.1f} GB is free. "
            "The lite profile needs 0.2 GB."
        )
