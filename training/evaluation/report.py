"""The tables that `chatref evaluate` prints."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from rich import box
from rich.table import Table
from rich.text import Text

from chatref.engine.core import Engine
from chatref.engine.labels import LABELS
from chatref.engine.policy import Ladder
from chatref.training.evaluation import ablation, metrics, suite
from chatref.training.evaluation.metrics import share
from chatref.training.evaluation.outcomes import Outcomes


def _table(title: str, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> Table:
    table = Table(*columns, title=Text(title), title_justify="left", box=box.MARKDOWN)
    for row in rows:
        table.add_row(*(Text(f"{cell:.4f}" if isinstance(cell, float) else str(cell)) for cell in row))
    return table


def release_report(engine: Engine, ladder: Ladder, data: Path, *, ablate: bool) -> Iterator[Table]:
    sets = suite.run_sets(engine, ladder, data)
    lines = suite.lines(sets, suite.case_results(engine, ladder), data)
    yield _table(
        f"{engine.version}, {engine.profile} profile, with 95% intervals",
        ("Set", "Figure", "Value", "Goal for full", "Met"),
        ((*line[:3], line.goal, line.goal and ("yes" if line.met else "no")) for line in lines),
    )
    yield from class_report("GameTox", sets["gametox"])
    yield from _by_group(sets)
    if ablate:
        yield from _ablations(engine, sets, ladder)


def class_report(name: str, found: Outcomes) -> Iterator[Table]:
    table = metrics.confusion(found)

    def figure(measure: Callable[[metrics.Table], metrics.Values], index: int | None) -> metrics.Figure:
        present = table.sum(1) > 0
        if index is None:
            return metrics.bootstrap(table, lambda t: measure(t)[..., present].mean(-1))
        return metrics.bootstrap(table, lambda t: measure(t)[..., index])

    measures = (metrics.precision, metrics.recall, metrics.f1)
    rows: list[tuple[object, ...]] = [
        (label, table[index].sum(), *(figure(measure, index) for measure in measures))
        for index, label in enumerate(LABELS)
    ]
    rows.append(("macro", table.sum(), *(figure(measure, None) for measure in measures)))
    title = f"{name} by class; accuracy {metrics.bootstrap(table, metrics.accuracy)}"
    yield _table(title, ("Class", "Rows", "Precision", "Recall", "F1"), rows)
    yield _table(
        f"{name} confusion matrix",
        ("True \\ predicted", *LABELS),
        ((label, *row) for label, row in zip(LABELS, table.tolist(), strict=True)),
    )


def _by_group(sets: Mapping[str, Outcomes]) -> Iterator[Table]:
    rows = []
    for name, found in sets.items():
        groups = np.array([row.group for row in found.rows])
        for group in sorted(set(groups) - {""}) if name in ("hatecheck", "extremism", "gahd") else ():
            inside = groups == group
            severe, innocent = found.severe & inside, found.innocent & inside
            figures = map(share, (found.caught[severe], found.caught[innocent], found.punished[innocent]))
            rows.append((name, "de" if name == "gahd" else group, inside.sum(), *figures))
    columns = ("Set", "Group", "Rows", "Severe caught", "Others flagged", "Others punished")
    yield _table("By identity group and language", columns, rows)


def _ablations(engine: Engine, sets: Mapping[str, Outcomes], ladder: Ladder) -> Iterator[Table]:
    if engine.members:
        yield _table(
            "The paper's table 4 on GameTox, with our models",
            ("System", "Macro F1", "Accuracy", "Precision", "Recall"),
            (
                (name, *map(float, (metrics.macro_f1(t), metrics.accuracy(t))), *_means(t))
                for name, t in ablation.paper_table(engine, sets["gametox"], ladder)
            ),
        )
    rows = []
    for name, variant in ablation.without_each(engine, sets, ladder):
        table = metrics.confusion(variant["gametox"])
        counts = [
            (
                int((~f.caught & f.severe).sum()),
                int((f.caught & f.innocent).sum()),
                int(f.punished[f.innocent].sum()),
            )
            for f in variant.values()
        ]
        scores = map(float, (metrics.macro_f1(table), metrics.accuracy(table)))
        rows.append((name, *scores, *map(sum, zip(*counts, strict=True))))
    columns = (
        "System",
        "GameTox macro F1",
        "GameTox accuracy",
        "Severe missed",
        "Others flagged",
        "Others punished",
    )
    yield _table("The default rules, one left out at a time; counts are over all sets", columns, rows)


def _means(table: metrics.Table) -> tuple[float, float]:
    return float(metrics.precision(table).mean()), float(metrics.recall(table).mean())
