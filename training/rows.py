"""A training row, and the sets of classes that a source's label allows."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from chatref.engine.cleaning import clean
from chatref.engine.labels import LABELS, MILD, SELF_HARM, SEVERE, Label

Allowed = frozenset[int]  # Indices of model outputs.


def allow(*labels: Label) -> Allowed:
    return frozenset(LABELS.index(label) for label in labels)


HARMLESS = allow(Label.NON_TOXIC)
NOT_SEVERE = allow(*MILD)
ANY_SEVERE = allow(*SEVERE)
DISTRESS = frozenset({SELF_HARM})


@dataclass(frozen=True)
class Row:
    """Few sources give one of our six classes, so a label is the set of classes that it allows."""

    raw: str
    allowed: Allowed
    source: str = ""
    group: str = ""  # What results are broken down by: an identity, a language or a kind.
    weight: float = 1.0
    votes: Mapping[Allowed, float] | None = None  # The soft label of merged repeats.
    text: str = field(default="", compare=False)  # Cleaned; filled in from `raw`.

    def __post_init__(self) -> None:
        if not self.text:
            object.__setattr__(self, "text", clean(self.raw).text)

    @property
    def label(self) -> Label | None:
        """The class, when the row allows only one."""
        if self.allowed == DISTRESS:
            return Label.NON_TOXIC
        return LABELS[min(self.allowed)] if len(self.allowed) == 1 else None

    @property
    def severe(self) -> bool | None:
        """None when the source's label leaves it open."""
        if self.allowed <= ANY_SEVERE:
            return True
        return None if self.allowed & ANY_SEVERE else False

    @property
    def targets(self) -> Mapping[Allowed, float]:
        return self.votes or {self.allowed: 1.0}

    def rewritten(self, raw: str) -> "Row":
        return replace(self, raw=raw, text="")


def merge_repeats(rows: Iterable[Row]) -> list[Row]:
    """One row for each text, with a soft label, and a weight that grows slowly with the repeats."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row.text, []).append(row)
    merged = []
    for group in groups.values():
        counts = Counter(row.allowed for row in group)
        merged.append(
            replace(
                group[0],
                allowed=counts.most_common(1)[0][0],
                votes={allowed: count / len(group) for allowed, count in counts.items()},
                weight=group[0].weight * min(len(group) ** 0.5, 4.0),
            )
        )
    return merged
