"""One epoch's rows, drawn from a recipe's sources."""

import random
import re
from collections.abc import Sequence
from pathlib import Path

from chatref.training import copies, corpora
from chatref.training.recipe import Source
from chatref.training.rows import DISTRESS, HARMLESS, Row, merge_repeats

_NOT_ENGLISH = re.compile(r"[\xc0-\u052f]")


def draw(
    sources: Sequence[Source], folder: Path, seed: int, epoch: int, *, english: bool = False
) -> list[Row]:
    drawn: list[tuple[Source, Row]] = []
    for source in sources:
        rows = corpora.load(source.name, folder, "train")
        if english:
            rows = [row for row in rows if may_be_english(row)]
        for row in sample(merge_repeats(rows) if source.merge else rows, source, seed, epoch):
            rare = row.severe or row.allowed == DISTRESS
            drawn += [(source, row)] * (source.repeat * (source.toxic_repeat if rare else 1))
    fillers = [row for _, row in drawn if row.allowed == HARMLESS and 4 <= row.text.count(" ") <= 16]
    rng = random.Random(seed + epoch)
    return [_alter(row, source, fillers, rng) for source, row in drawn]


def sample(rows: Sequence[Row], source: Source, seed: int, epoch: int = 0) -> list[Row]:
    kept = [row for row in rows if row.text and row.text.count(" ") < (source.max_words or len(row.text))]
    if not source.rows:
        return kept
    random.Random(seed).shuffle(kept)
    if source.severe_share is None:
        return _turn(kept, source.rows, epoch)
    severe = _turn([row for row in kept if row.severe], round(source.rows * source.severe_share), epoch)
    return severe + _turn([row for row in kept if not row.severe], source.rows - len(severe), epoch)


def _turn(rows: Sequence[Row], size: int, epoch: int) -> list[Row]:
    return [rows[(epoch * size + offset) % len(rows)] for offset in range(min(size, len(rows)))]


def may_be_english(row: Row) -> bool:
    return row.group == "en" if row.source == "written" else not _NOT_ENGLISH.search(row.text)


def _alter(row: Row, source: Source, fillers: Sequence[Row], rng: random.Random) -> Row:
    if rng.random() < source.swapped:
        row = copies.identity_swapped(row, rng) or row
    if rng.random() < source.disguised:
        row = copies.disguised(row, rng) or row
    if fillers and rng.random() < source.padded:
        row = copies.padded(row, rng.choice(fillers), rng)
    return row
