"""Candidate lines, and the `label, kind, text` files that hold them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from chatref.engine.errors import ChatrefError
from chatref.training.labelled import SELF_HARM, read_labels

__all__ = ["SELF_HARM", "Candidate", "read_candidates", "write_rows"]


class Candidate(NamedTuple):
    label: str  # A `Label`, or `self_harm`.
    kind: str
    text: str


def read_candidates(path: Path) -> list[Candidate]:
    candidates = [Candidate(*row) for row in read_labels(path)]
    if not candidates:
        raise ChatrefError(f"{path}: no rows under the header.")
    return candidates


def write_rows(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A TSV with one row a line, replaced whole or not at all."""
    draft = path.with_suffix(".part")
    lines = ("\t".join(map(_cell, row)) + "\n" for row in (header, *rows))
    draft.write_text("".join(lines), "utf-8", newline="")
    draft.replace(path)


def _cell(text: str) -> str:
    text = " ".join(text.split())
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text
