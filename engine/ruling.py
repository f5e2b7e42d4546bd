"""A verdict in the making. Rules read it and return findings; only `apply` changes it, and leaves a step."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from chatref.engine.calibration import NEVER, Thresholds
from chatref.engine.ensemble import Score
from chatref.engine.labels import LABELS, MILD, Label
from chatref.engine.reading import Reading
from chatref.engine.reclaim import ReclaimModel
from chatref.engine.settings import LimSettings
from chatref.engine.statistics import Statistics
from chatref.engine.verdict import Certainty, Flag, Span, Stage, Step

_RANK = {certainty: rank for rank, certainty in enumerate(Certainty)}
_SURE_OF_MILD = 0.7


@dataclass(frozen=True)
class Knowledge:
    """What the rules may consult beside the message."""

    settings: LimSettings
    statistics: Statistics
    thresholds: Thresholds
    reclaim: ReclaimModel | None
    rescore: Callable[[str], Score]  # What the models say of a changed text.


@dataclass(frozen=True, slots=True)
class Finding:
    reason: str
    extent: Span | None = None  # Offsets into the cleaned text.
    statistic: Mapping[str, float | int | str] = field(default_factory=dict)
    score: Score | None = None  # Takes the place of the models' first answer.
    label: Label | None = None
    at_least: Certainty = Certainty.NONE
    at_most: Certainty = Certainty.SURE
    flag: Flag | None = None


class Rule(NamedTuple):
    stage: Stage
    name: str
    check: Callable[["Ruling"], Finding | None]


class Ruling:
    def __init__(self, reading: Reading, score: Score, knowledge: Knowledge) -> None:
        self.reading = reading
        self.score = score
        self.knowledge = knowledge
        self.review_at = knowledge.thresholds.review_at(reading.guild.sensitivity, score.likeliest_severe)
        self.label, self.certainty = self.grade(score)
        self.disputed = False  # Whether the members disagreed.
        self.flags: list[Flag] = []
        self.trace: list[Step] = []
        self.spans: list[Span] = []

    def grade(self, score: Score) -> tuple[Label, Certainty]:
        """Severe or not is decided on the summed probability, and only then the class."""
        shares = score.shares
        severe = score.severity >= self.review_at
        label = score.likeliest_severe if severe else max(MILD, key=lambda mild: shares[LABELS.index(mild)])
        share, thresholds = shares[LABELS.index(label)], self.knowledge.thresholds
        if not severe:
            if label is Label.NON_TOXIC:
                return label, Certainty.NONE
            return label, Certainty.SURE if share >= _SURE_OF_MILD else Certainty.UNSURE
        if score.severity < thresholds.delete.get(label, NEVER):
            return label, Certainty.UNSURE
        return label, Certainty.SURE if share >= thresholds.sure.get(label, NEVER) else Certainty.LIKELY

    def share(self, label: Label) -> float:
        return self.score.shares[LABELS.index(label)]

    @property
    def punishable(self) -> bool:
        return self.label.severe and _RANK[self.certainty] > _RANK[Certainty.UNSURE]

    def apply(self, stage: Stage, rule: str, finding: Finding | None) -> None:
        if finding is None:
            self.trace.append(_no_match(stage, rule))
            return
        before = self.label
        if finding.score:
            self.score = finding.score
            self.label, self.certainty = self.grade(finding.score)
        if finding.label and finding.label is not self.label:
            # What the models were sure of was another class, so a rule's own label starts at unsure.
            self.label = finding.label
            self.certainty = Certainty.NONE if self.label is Label.NON_TOXIC else Certainty.UNSURE
        self.certainty = max(self.certainty, finding.at_least, key=_RANK.__getitem__)
        self.certainty = min(self.certainty, finding.at_most, key=_RANK.__getitem__)
        if finding.flag and finding.flag not in self.flags:
            self.flags.append(finding.flag)
        step = fired(self.reading, stage, rule, finding, before, self.label)
        self.trace.append(step)
        if step.span and finding.label not in (None, Label.NON_TOXIC):
            self.spans.append(step.span)


@cache
def _no_match(stage: Stage, rule: str) -> Step:
    return Step(stage, rule, "no_match")


def fired(
    reading: Reading, stage: Stage, rule: str, finding: Finding, before: Label | None, after: Label | None
) -> Step:
    span = reading.cleaned.locate(*finding.extent) if finding.extent else None
    words = reading.cleaned.original[slice(*span)] if span else ""
    return Step(stage, rule, "fired", finding.reason, span, words, finding.statistic, before, after)
