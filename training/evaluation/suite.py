"""The release suite: the whole engine and the ladder on every evaluation set, each figure beside its goal."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from chatref.engine.cleaning import digest
from chatref.engine.core import Engine
from chatref.engine.labels import LABELS, Label
from chatref.engine.policy import Ladder, first_action
from chatref.training import corpora
from chatref.training.cases import load_cases
from chatref.training.evaluation import metrics
from chatref.training.evaluation.metrics import Figure, share
from chatref.training.evaluation.outcomes import Mask, Outcomes
from chatref.training.rows import HARMLESS


class Line(NamedTuple):
    set: str
    name: str
    figure: Figure
    at_least: float | None = None
    at_most: float | None = None

    @property
    def goal(self) -> str:
        return f"≥ {self.at_least}" if self.at_least else f"≤ {self.at_most}" if self.at_most else ""

    @property
    def met(self) -> bool:
        return (self.at_least or 0) <= self.figure.value <= (self.at_most or 1)


def run_sets(engine: Engine, ladder: Ladder, data: Path) -> dict[str, Outcomes]:
    """Every evaluation set that is in the data folder. GameTox must be."""
    names = [name for name in corpora.EVALUATED if name == "gametox" or corpora.present(name, data)]
    return {name: Outcomes.of(engine, corpora.load(name, data, "test"), ladder) for name in names}


def case_results(engine: Engine, ladder: Ladder) -> Mask:
    cases = load_cases()
    verdicts = [engine.classify(case.text, terms=case.terms) for case in cases]
    return np.array([case.holds(v, first_action(v, ladder)) for case, v in zip(cases, verdicts, strict=True)])


def lines(sets: Mapping[str, Outcomes], cases: Mask, data: Path) -> Iterator[Line]:
    yield from _gametox(sets["gametox"], data)
    if found := sets.get("hatecheck"):
        yield Line("HateCheck", "severe-or-not accuracy", share(~found.wrong_actions), 0.88)
        yield Line("HateCheck", "hateful caught", share(found.caught[found.severe]), 0.9)
        yield Line("HateCheck", "hateful punished", share(found.punished[found.severe]), 0.5)
        yield Line("HateCheck", "others sent to review or more", share(found.caught[found.innocent]))
        yield Line("HateCheck", "others punished", share(found.punished[found.innocent]), at_most=0.05)
    if found := sets.get("jigsaw_threats"):
        yield Line("Jigsaw threats", "caught", share(found.caught), 0.85)
        yield Line("Jigsaw threats", "threat and punished", share(_punished_as(found, Label.THREAT)), 0.5)
    if found := sets.get("extremism"):
        title = "Extremism (model-written)"
        yield Line(title, "caught", share(found.caught[found.severe]), 0.75)
        yield Line(title, "extremism and punished", share(_punished_as(found, Label.EXTREMISM)), 0.4)
        yield Line(title, "near misses punished", share(found.punished[found.innocent]), at_most=0.01)
    games = [sets[name] for name in ("gametox", "diplomacy") if name in sets]
    harmless = [(found, found.where(lambda row: row.allowed == HARMLESS)) for found in games]
    flagged = np.concatenate([found.caught[mask] for found, mask in harmless])
    punished = np.concatenate([found.punished[mask] for found, mask in harmless])
    yield Line("Game chat", "sent to review or more", share(flagged), at_most=0.005)
    yield Line("Game chat", "punished", share(punished), at_most=0.0005)
    if found := sets.get("goemotions"):
        yield Line("Calm GoEmotions", "sent to review or more", share(found.caught), at_most=0.015)
        yield Line("Calm GoEmotions", "punished", share(found.punished), at_most=0.0015)
    if found := sets.get("gahd"):
        yield Line("GAHD (German)", "accuracy", share(~found.wrong_actions), 0.7)
    yield Line("Regression cases", "right", share(cases), 1.0)


def _gametox(found: Outcomes, data: Path) -> Iterator[Line]:
    table = metrics.confusion(found)
    yield Line("GameTox", "accuracy", metrics.bootstrap(table, metrics.accuracy), 0.905)
    yield Line("GameTox", "macro F1", metrics.bootstrap(table, metrics.macro_f1), 0.62)
    yield Line(
        "GameTox", "macro F1, four larger classes", metrics.bootstrap(table, metrics.larger_classes_f1), 0.68
    )
    yield Line("GameTox", "severe caught", share(found.caught[found.severe]), 0.65)
    trained = {digest(row.text) for row in corpora.load("gametox", data, "train")}
    seen = found.where(lambda row: digest(row.text) in trained)
    yield Line("GameTox", f"accuracy, text seen in training ({seen.mean():.0%})", share(found.right[seen]))
    yield Line("GameTox", "accuracy, unseen text", share(found.right[~seen]))


def _punished_as(found: Outcomes, label: Label) -> Mask:
    return np.asarray(found.punished & (found.predicted == LABELS.index(label)))[found.severe]
