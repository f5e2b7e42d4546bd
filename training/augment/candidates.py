"""Candidate lines, and the `label, kind, text` files that hold them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from chatref.engine.errors import ChatrefError
from chatref.engine.tables import parse_label, read_table

SELF_HARM = "self_harm"


class Candidate(NamedTuple):
    label: str  # A `Label`, or `self_harm`.
    kind: str
    text: str


def read_candidates(path: Path) -> list[Candidate]:
    candidates = []
    table = read_table(
        path, required=("label", "text"), optional=("kind",), aliases={"text": ("message", "content")}
    )
    for line, cells in table:
        try:
            label = SELF_HARM if cells["label"].lower() == SELF_HARM else parse_label(cells["label"]).value
        except ChatrefError as error:
            raise ChatrefError(f"{path}, line {line}: {error}") from error
        candidates.append(Candidate(label, cells["kind"], cells["text"]))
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
