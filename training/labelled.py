"""A user's table of labelled messages."""

from collections.abc import Iterator
from pathlib import Path

from chatref.engine.errors import ChatrefError
from chatref.engine.labels import Label
from chatref.engine.tables import parse_label, read_table
from chatref.training.rows import DISTRESS, Allowed, allow

SELF_HARM = "self_harm"  # A label in tables, though it is none of the six classes.


def read_labels(path: Path) -> Iterator[tuple[str, str, str]]:
    """Each row's label, kind and text. The `kind` column may be missing."""
    aliases = {"text": ("message", "content")}
    for line, cells in read_table(path, required=("text", "label"), optional=("kind",), aliases=aliases):
        try:
            label = SELF_HARM if cells["label"].lower() == SELF_HARM else parse_label(cells["label"]).value
        except ChatrefError as error:
            raise ChatrefError(f"{path}, line {line}: {error}") from error
        yield label, cells["kind"], cells["text"]


def allowed_by(label: str) -> Allowed:
    return DISTRESS if label == SELF_HARM else allow(Label(label))
