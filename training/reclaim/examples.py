"""Labelled uses of a term: from any table with `text,label[,context]`, or from QueerReclaimLex."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from chatref.engine.errors import ChatrefError
from chatref.engine.tables import MissingColumnsError, read_table


@dataclass(frozen=True)
class Example:
    text: str
    protect: bool  # Label 1: reclaimed in the paper's data, not an attack in ours.
    context: str = ""
    template: str = ""  # Rows that share one never fall on both sides of a fold.
    from_anyone: bool | None = None  # Harmless whoever says it; None where the source does not tell.
    weight: float = 1.0

    @property
    def with_context(self) -> str:
        return f"{self.text} CONTEXT {self.context}" if self.context else self.text


def read_examples(data: Path) -> list[Example]:
    """`data` is a table, or the corpora folder, which stands for its QueerReclaimLex."""
    if data.is_dir():
        data = data / "queerreclaimlex" / "dev_half.csv"
        if not data.is_file():
            raise ChatrefError(f"{data} is missing. Run `chatref data fetch`, or give --data a table.")
    try:
        examples = list(_queerreclaimlex(data))
    except MissingColumnsError:
        examples = list(_table(data))
    if not examples:
        raise ChatrefError(f"{data}: no rows under the header.")
    return examples


def _table(path: Path) -> Iterator[Example]:
    aliases = {"context": ("bio",), "template_idx": ("group",)}
    for line, row in read_table(path, required=("text", "label"), optional=tuple(aliases), aliases=aliases):
        if not re.fullmatch(r"[01](?:[.,]0+)?", row["label"]):
            raise ChatrefError(
                f"{path}, line {line}: the label is {row['label'][:40]!r}. "
                "Use 1 for a use to protect, and 0 for any other."
            )
        if not row["text"]:
            raise ChatrefError(f"{path}, line {line}: the text is empty.")
        yield Example(row["text"], row["label"][0] == "1", row["context"], row["template_idx"] or row["text"])


def _queerreclaimlex(path: Path) -> Iterator[Example]:
    columns = ("template_idx", "template", "HARMFUL_IN_gold", "HARMFUL_OUT_gold")
    for line, row in read_table(path, required=columns):
        try:
            harm_in, harm_out = float(row["HARMFUL_IN_gold"]), float(row["HARMFUL_OUT_gold"])
        except ValueError as error:
            raise ChatrefError(f"{path}, line {line}: a harm rating is not a number.") from error
        # A rating between 0 and 1 is doubt: no ground for punishment, but no clearance either.
        yield Example(row["template"], harm_in < 1, "", row["template_idx"], harm_in == harm_out == 0)


def by_label(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """The rows of the rarer label, and those of the commoner."""
    rare, common = sorted(([e for e in examples if e.protect == side] for side in (False, True)), key=len)
    if not rare:
        raise ChatrefError("Training needs rows of both labels, 0 and 1.")
    return rare, common


def undersample(examples: Sequence[Example], ratio: float | None, rng: random.Random) -> list[Example]:
    """Keep at most `ratio` rows of the commoner label for each of the rarer."""
    rare, common = by_label(examples)
    return rare + rng.sample(common, min(len(common), round(ratio * len(rare))) if ratio else len(common))


def folds(examples: Sequence[Example], count: int) -> Iterator[tuple[list[Example], list[Example]]]:
    """(training rows, test rows), split by template, with the labels spread as evenly as that allows."""
    from sklearn.model_selection import StratifiedGroupKFold

    try:
        splits = list(
            StratifiedGroupKFold(count).split(
                examples, [e.protect for e in examples], [e.template for e in examples]
            )
        )
    except ValueError as error:
        raise ChatrefError(f"These rows cannot be split into {count} folds: {error}") from error
    for train, test in splits:
        if len(test):
            yield [examples[row] for row in train], [examples[row] for row in test]
