"""What a system answered, and the table that scores it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from rich.console import RenderableType
from rich.table import Table

from chatref.training.reclaim.examples import Example


@dataclass(frozen=True)
class Answers:
    scores: dict[str, NDArray[np.float64]]  # By judge, for each row; 0.5 or more is label 1.
    counts: dict[str, int] = field(default_factory=dict)  # Rows that something notable happened to.


class System(Protocol):
    def answer(self, examples: Sequence[Example]) -> Answers: ...

    def save(self, folder: Path) -> None: ...


def joined(parts: Sequence[Answers]) -> Answers:
    return Answers(
        {judge: np.concatenate([part.scores[judge] for part in parts]) for judge in parts[0].scores},
        {event: sum(part.counts[event] for part in parts) for event in parts[0].counts},
    )


def report(title: str, examples: Sequence[Example], answers: Answers) -> list[RenderableType]:
    from sklearn.metrics import precision_recall_fscore_support, roc_auc_score

    truth = np.array([example.protect for example in examples])
    table = Table("Judge", "Macro P", "Macro R", "Macro F1", "Recall 0", "Recall 1", "AUC", title=title)
    for judge, scores in answers.scores.items():
        precision, recall, f1, _ = precision_recall_fscore_support(
            truth, scores >= 0.5, labels=[False, True], zero_division=0
        )
        auc = f"{roc_auc_score(truth, scores):.3f}" if 0 < truth.sum() < len(truth) else "-"
        table.add_row(
            judge, *(f"{x:.3f}" for x in (precision.mean(), recall.mean(), f1.mean(), *recall)), auc
        )
    rows = len(examples)
    return [table, *(f"{event}: {n} of {rows} rows ({n / rows:.0%})" for event, n in answers.counts.items())]
