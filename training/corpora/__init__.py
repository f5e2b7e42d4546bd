"""Every source of rows, under one name each, split three ways: train, calibration and test."""

import csv
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Literal

from chatref.engine.cleaning import digest
from chatref.engine.documents import PACKAGE_ROOT
from chatref.engine.errors import ChatrefError
from chatref.training.cases import load_cases
from chatref.training.corpora.frames import filled_frames
from chatref.training.corpora.readers import PUBLIC
from chatref.training.labelled import allowed_by, read_labels
from chatref.training.rows import DISTRESS, Row

Split = Literal["train", "calibration", "test"]

_WRITTEN = PACKAGE_ROOT / "training" / "written"
_HELD_OUT = PACKAGE_ROOT / "training" / "heldout" / "extremism.tsv"
# The sets that releases are measured on. No other source may train on their texts.
EVALUATED = ("gametox", "hatecheck", "jigsaw_threats", "extremism", "diplomacy", "goemotions", "gahd")
_SET_ASIDE_PERCENT = {"written": 12, "jigsaw_threats": 15, "diplomacy": 15}


def folders(names: Iterable[str]) -> set[str]:
    """What `chatref data fetch` must have downloaded for these sources."""
    return {PUBLIC[name][0] for name in names if name in PUBLIC}


def present(name: str, folder: Path) -> bool:
    return all((folder / subfolder).is_dir() for subfolder in folders([name]))


@cache
def load(name: str, folder: Path, split: Split) -> list[Row]:
    """`name` is a public set, `written`, `frames`, `extremism`, or the path of a table with text and label columns."""
    if split == "test":
        return _read(name, folder, "test")
    rows = _read(name, folder, "train")
    if name == "gametox":
        # The official split stays whole, and is set aside by row, so that calibration repeats training
        # text as often as validation and a real chat do.
        keys = [str(number).encode() for number in range(len(rows))]
    else:
        taken = _evaluation_texts(folder)
        rows = [row for row in rows if row.text and digest(row.text) not in taken]
        keys = [digest(row.text) for row in rows]
    percent = _SET_ASIDE_PERCENT.get(name, 8)
    aside = split == "calibration"
    return [row for row, key in zip(rows, keys, strict=True) if (zlib.crc32(key) % 100 < percent) == aside]


def read_labelled(path: Path) -> list[Row]:
    """A user's table with `text` and `label` columns."""
    return [Row(text, allowed_by(label)) for label, _, text in read_labels(path)]


@cache
def _read(name: str, folder: Path, part: str) -> list[Row]:
    rows: Iterable[Row]
    if name in PUBLIC:
        subfolder, reader = PUBLIC[name]
        try:
            rows = list(reader(folder / subfolder, part))
        except FileNotFoundError as error:
            raise ChatrefError(
                f"{error.filename} is missing. Run `chatref data fetch`, or name the data's folder with --data."
            ) from error
    elif name == "written":
        rows = _written(sorted(_WRITTEN.glob("*.tsv"))) if part == "train" else []
    elif name == "frames":
        rows = filled_frames() if part == "train" else []
    elif name == "extremism":
        rows = _written([_HELD_OUT]) if part == "test" else []
    elif Path(name).is_file():
        rows = read_labelled(Path(name))
    else:
        raise ChatrefError(
            f"{name} is neither a file nor one of the sources: {', '.join(PUBLIC)}, written, frames."
        )
    return [replace(row, source=name) for row in rows]


def _written(paths: Iterable[Path]) -> Iterator[Row]:
    for path in paths:
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
                allowed = allowed_by(row["label"])
                # A training file is named for its language; a held-out line's kind is its language, if not English.
                language = row["kind"] if len(row["kind"]) == 2 else "en"
                yield Row(
                    row["text"], allowed, group=language if path == _HELD_OUT else path.stem.split("_")[0]
                )


@cache
def _evaluation_texts(folder: Path) -> frozenset[bytes]:
    rows = [
        row for name in (*EVALUATED, "cad") if present(name, folder) for row in _read(name, folder, "test")
    ]
    rows += [Row(case.text, DISTRESS) for case in load_cases()]
    return frozenset(digest(row.text) for row in rows)
