"""The corpus counts behind the LIM's rules. Messages are kept as hashes, never as text."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from chatref.engine.cleaning import digest

Counts = Sequence[int]  # Messages of each class.


def memory_key(cleaned: str) -> str:
    return digest(cleaned)[:8].hex()


@dataclass(frozen=True)
class Statistics:
    totals: Counts
    memory: dict[str, Counts]  # By `memory_key`.
    words: dict[str, Counts]
    mined: dict[str, str]  # Toxic words that the members missed on set-aside rows, with their language.

    @classmethod
    def load(cls, path: Path) -> "Statistics":
        return cls(**json.loads(path.read_bytes()))

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(vars(self), separators=(",", ":"), sort_keys=True), encoding="utf-8")
