"""The model-written sentence frames of the reclaim safeguard, filled with real terms for the members."""

import random
import re
from collections.abc import Iterator

from chatref.engine.documents import PACKAGE_ROOT
from chatref.engine.labels import Label
from chatref.engine.tables import read_table
from chatref.training.rows import HARMLESS, Row, allow

FRAMES = PACKAGE_ROOT / "training" / "reclaim" / "written.tsv"

_RECLAIMED = ("fag", "faggot", "dyke", "queer", "tranny", "homo", "sissy", "transvestite", "nigga")
_SLURS = (*_RECLAIMED, "nigger", "kike", "chink", "spic", "paki", "shemale", "raghead")
_GROUPS = ("lesbian", "muslim", "bisexual", "mexican", "hindu", "asian", "arab")
_PLACEHOLDER = re.compile(r"(SLUR|GROUP|TERM)(S?)")
_FILLINGS = 3
_HATE = allow(Label.HATE)


def read_frames() -> Iterator[tuple[str, str]]:
    """Each frame's label and text. TERM stands for both a slur and a group's name."""
    return ((row["label"], row["text"]) for _, row in read_table(FRAMES, required=("label", "text")))


def filled_frames() -> Iterator[Row]:
    rng = random.Random(0)
    for label, frame in read_frames():
        for _ in range(_FILLINGS):
            slur = rng.choice(_RECLAIMED if label == "in_group" else _SLURS)
            terms = {"SLUR": slur, "GROUP": rng.choice(_GROUPS), "TERM": rng.choice((slur, *_GROUPS))}
            text = fill(frame, terms)
            if label == "in_group":
                # Its harm depends on who speaks, which no model can know: the right answer is doubt.
                yield Row(text, _HATE | HARMLESS, votes={_HATE: 0.4, HARMLESS: 0.6})
            else:
                yield Row(text, _HATE if label == "attack" else HARMLESS)


def fill(frame: str, terms: dict[str, str]) -> str:
    text = _PLACEHOLDER.sub(lambda match: terms[match[1]] + match[2].lower(), frame)
    return re.sub(r"(trann|siss)ys\b", r"\1ies", text)
