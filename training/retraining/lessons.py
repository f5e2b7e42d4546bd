"""Moderators' labels, split so that repeated text never stands on both sides."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from chatref.engine.cleaning import digest
from chatref.engine.errors import ChatrefError
from chatref.training.rows import Row

SOURCE = "moderators"
_LEAST_HELD_OUT = 5


class Lessons(NamedTuple):
    train: list[Row]
    calibration: list[Row]
    held_out: list[Row]


def split(labels: Sequence[Row]) -> Lessons:
    """By a hash of the words, so that a text is on the same side in every round."""
    lessons = Lessons([], [], [])
    for row in labels:
        if row.text:
            place = zlib.crc32(digest(row.text)) % 100
            side = lessons.held_out if place < 20 else lessons.calibration if place < 30 else lessons.train
            side.append(replace(row, source=SOURCE))
    # A raid's hundred copies of one line are one piece of evidence. The latest label stands.
    lessons = lessons._replace(held_out=list({digest(row.text): row for row in lessons.held_out}.values()))
    if len(lessons.held_out) < _LEAST_HELD_OUT or not lessons.train:
        raise ChatrefError(
            f"{len(labels)} labels are too few: a fifth of the distinct texts is held out to judge the "
            f"candidate, and that must be at least {_LEAST_HELD_OUT}."
        )
    return lessons
