"""What an engine and a ladder do to a list of rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from chatref.engine.labels import LABELS
from chatref.engine.policy import Ladder, first_action
from chatref.engine.request import GuildContext, Judge, Request
from chatref.engine.verdict import Verdict
from chatref.training.progress import progress
from chatref.training.rows import Row

T = TypeVar("T")
Mask = NDArray[np.bool_]

_CHUNK = 512
# A set of one game's chat is judged with that game's pack, as its guild would have it.
_GUILDS = {"gametox": GuildContext(games=("wot",)), "conda": GuildContext(games=("dota2",))}


def in_chunks(
    requests: Sequence[Request], work: Callable[[Sequence[Request]], list[T]], title: str
) -> list[T]:
    starts = range(0, len(requests), _CHUNK)
    return [result for start in progress(starts, title) for result in work(requests[start : start + _CHUNK])]


def request_for(row: Row) -> Request:
    return Request(row.raw, _GUILDS.get(row.source))


def judge_rows(engine: Judge, rows: Sequence[Row]) -> list[Verdict]:
    return in_chunks([request_for(row) for row in rows], engine.judge, "Judging")


@dataclass(frozen=True)
class Outcomes:
    """ "Caught" is a severe label with review or more; "punished" is delete or more."""

    rows: Sequence[Row]
    verdicts: Sequence[Verdict]
    actions: Sequence[str]

    @classmethod
    def of(cls, engine: Judge, rows: Sequence[Row], ladder: Ladder) -> "Outcomes":
        verdicts = judge_rows(engine, rows)
        return cls(rows, verdicts, [first_action(verdict, ladder) for verdict in verdicts])

    def where(self, test: Callable[[Row], object]) -> Mask:
        return np.array([bool(test(row)) for row in self.rows], bool)

    @cached_property
    def severe(self) -> Mask:
        return self.where(lambda row: row.severe is True)

    @cached_property
    def innocent(self) -> Mask:
        return self.where(lambda row: row.severe is False)

    @cached_property
    def predicted(self) -> NDArray[np.int64]:
        return np.array([LABELS.index(verdict.label) for verdict in self.verdicts], np.int64)

    @cached_property
    def caught(self) -> Mask:
        pairs = zip(self.verdicts, self.actions, strict=True)
        return np.array([verdict.label.severe and action != "none" for verdict, action in pairs], bool)

    @cached_property
    def punished(self) -> Mask:
        return np.array([action in ("delete", "timeout") for action in self.actions], bool)

    @cached_property
    def right(self) -> Mask:
        """The label is one that the row allows."""
        pairs = zip(self.rows, self.verdicts, self.predicted.tolist(), strict=True)
        return np.array(
            [index in row.allowed or verdict.label is row.label for row, verdict, index in pairs], bool
        )

    @property
    def wrong_actions(self) -> Mask:
        """Harmless rows flagged, and severe ones missed."""
        return (self.caught & self.innocent) | (~self.caught & self.severe)

    def summary(self) -> dict[str, float]:
        shares = {
            "accuracy": self.right,
            "severe_caught": self.caught[self.severe],
            "others_flagged": self.caught[self.innocent],
            "others_punished": self.punished[self.innocent],
        }
        return {name: round(float(mask.mean()), 4) for name, mask in shares.items() if len(mask)}
