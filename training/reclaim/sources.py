"""The shipped safeguard's further training rows: written frames, and corpus rows that hold a term."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from chatref.engine.documents import PACKAGE_ROOT, read_yaml
from chatref.engine.reclaim import SLUR, Masker, has_term
from chatref.training import corpora
from chatref.training.corpora.frames import fill, read_frames
from chatref.training.reclaim.examples import Example
from chatref.training.reclaim.recipe import LinearRecipe
from chatref.training.rows import HARMLESS, Row

# Any terms would do, since the model sees only their masks.
_STAND_INS = {"SLUR": "fag", "GROUP": "lesbian"}
_LONGEST = 60  # Tokens. In longer texts the label is seldom about the term.


def build_masker(recipe: LinearRecipe) -> Masker:
    slurs, groups = list(recipe.more_slurs), list(recipe.more_groups)
    for path in (PACKAGE_ROOT / "lexicons" / "profanity").glob("*.yml"):
        lexicon = read_yaml(path)
        slurs += lexicon.get("slurs", []) + lexicon.get("ambiguous_slurs", [])
        groups += lexicon.get("identity", [])
    return Masker(slurs, groups)


def frames(weight: float) -> Iterator[Example]:
    """The model-written lines, with each kind of term that they allow."""
    for label, frame in read_frames():
        for text in sorted({fill(frame, _STAND_INS | {"TERM": term}) for term in _STAND_INS.values()}):
            yield Example(text.lower(), label != "attack", from_anyone=label == "anyone", weight=weight)


def corpus_examples(name: str, data: Path, split: corpora.Split, masker: Masker) -> Iterator[Example]:
    for row in corpora.load(name, data, split):
        tokens = masker.tokens(row.text)
        if len(tokens) <= _LONGEST and has_term(tokens):
            slur = SLUR in tokens
            protect = _protects(name, row, slur)
            if protect is not None:
                yield Example(row.text, protect, from_anyone=None if slur else protect)


def extra_examples(recipe: LinearRecipe, data: Path, masker: Masker) -> list[Example]:
    return list(frames(recipe.frames_weight)) + [
        replace(
            example, weight=weight * (1 if SLUR in masker.tokens(example.text) else recipe.no_slur_factor)
        )
        for name, weight in recipe.corpora.items()
        for example in corpus_examples(name, data, "train", masker)
    ]


def _protects(name: str, row: Row, slur: bool) -> bool | None:
    """None where the source's label does not say whether the term is an attack."""
    if not row.allowed >= HARMLESS:
        return False if slur or row.severe else None
    if row.severe is None:
        return None
    # Only these two labelled their slurs on purpose: "not sexist" or "not angry" may still be an attack.
    return True if not slur or name in ("dynahate", "written") else None
