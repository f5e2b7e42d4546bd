"""The scout, then the members: each is asked only while its answer could change the outcome."""

import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from cachetools import LRUCache

from chatref.engine.bundle import MemberSpec
from chatref.engine.calibration import Calibration, Route, brevity
from chatref.engine.labels import LABELS, MILD, OUTPUTS, SELF_HARM, SEVERE, Label
from chatref.engine.scout import FOREIGN, Floats, Scout
from chatref.engine.verdict import Span
from chatref.engine.windows import windows
from chatref.engine.words import words_of

_CLEARLY_HARMLESS = 0.8  # The probability of non_toxic below which the scout does not decide alone.
_CLEARLY_MILD = 0.5  # The same for the first member and the likeliest mild class.


class Runtime(Protocol):
    def logits(self, texts: Sequence[str]) -> Floats: ...


class Member:
    """A runtime behind a bounded cache. It holds raw scores, which no guild's settings touch."""

    def __init__(self, spec: MemberSpec, runtime: Runtime, cache_size: int) -> None:
        self.spec = spec
        self.runtime = runtime
        self.cache: LRUCache[str, Floats] = LRUCache(cache_size)
        self._lock = threading.Lock()

    def logits(self, texts: Sequence[str]) -> Floats:
        with self._lock:
            known = {text: self.cache[text] for text in texts if text in self.cache}
            if new := [text for text in dict.fromkeys(texts) if text not in known]:
                for text, row in zip(new, self.runtime.logits(new), strict=True):
                    known[text] = row.copy()
                    if self.cache.maxsize:
                        self.cache[text] = known[text]
        return np.array([known[text] for text in texts])


@dataclass(slots=True)
class Score:
    """What the models say of one window."""

    window: Span
    text: str
    foreign: bool
    route: Route
    outputs: list[float]  # Calibrated probabilities, over the models' outputs.
    logits: list[Floats]  # The scout's, then those of each member that was asked.
    distress: float = 0  # The highest probability of self-harm in any window.

    @property
    def shares(self) -> list[float]:
        """The probability of each of the six classes."""
        return _by_class(self.outputs)

    @property
    def severity(self) -> float:
        return sum(self.outputs[len(MILD) : len(LABELS)])

    @property
    def likeliest_severe(self) -> Label:
        shares = self.outputs[len(MILD) : len(LABELS)]
        return SEVERE[shares.index(max(shares))]

    @property
    def risk(self) -> float:
        return sum(self.outputs[len(MILD) :])

    def vote(self, model: int) -> tuple[Label, list[float]]:
        """One model's own class and probabilities. The scout is model 0."""
        logits = self.logits[model].tolist()
        top = max(logits)
        powers = [math.exp(logit - top) for logit in logits]
        total = sum(powers)
        shares = _by_class([power / total for power in powers])
        return LABELS[shares.index(max(shares))], shares


def _by_class(outputs: list[float]) -> list[float]:
    return [outputs[0] + outputs[SELF_HARM], *outputs[1 : len(LABELS)]]


class Ensemble:
    def __init__(self, scout: Scout, members: Sequence[Member], calibration: Calibration) -> None:
        self.scout = scout
        self.members = members
        self.calibration = calibration

    def score(self, texts: Sequence[str], wary: Sequence[bool], thorough: Sequence[bool]) -> list[Score]:
        """Each text's worst window. The scout cannot clear a `wary` text, nor anything a `thorough` one."""
        spans = [(at, span) for at, text in enumerate(texts) for span in windows(text)]
        scores = self._scout([(span, " ".join(texts[at][slice(*span)].split())) for at, span in spans])
        if self.members:
            owned = [(at, score) for (at, _), score in zip(spans, scores, strict=True) if score.text]
            owned = [(at, s) for at, s in owned if thorough[at] or wary[at] or not self.cleared(s)]
            self._ask(0, [score for _, score in owned])
            self._ask(
                1, [s for at, s in owned if thorough[at] or (self._both_read(s) and not self.settled(s))]
            )
        worst: dict[int, Score] = {}
        for (at, _), score in zip(spans, scores, strict=True):
            score.distress = score.outputs[SELF_HARM]
            if other := worst.get(at):
                distress = max(score.distress, other.distress)
                score = max(other, score, key=_badness)
                score.distress = distress
            worst[at] = score
        return list(worst.values())

    def _scout(self, pieces: Sequence[tuple[Span, str]]) -> list[Score]:
        logits = self.scout.logits([words_of(text) for _, text in pieces])
        brief = np.array([brevity(text) for _, text in pieces])
        pooled = self.calibration.pools["scout"]([logits[:, :OUTPUTS]], brief).tolist()
        return [
            Score(span, text, bool(row[FOREIGN] > 0), "scout", shares if text else _EMPTY, [row[:OUTPUTS]])
            for (span, text), row, shares in zip(pieces, logits, pooled, strict=True)
        ]

    def _ask(self, index: int, scores: Sequence[Score]) -> None:
        if not scores:
            return
        for score, row in zip(scores, self.members[index].logits([s.text for s in scores]), strict=True):
            score.logits.append(row)
            if index == 0:
                score.route = "first" if self._both_read(score) else "foreign"
            elif self._both_read(score):
                score.route = "both"
            else:
                continue  # An English-only member's vote on another language is shown, and never counted.
            score.outputs = self.calibration.pools[score.route](score.logits, brevity(score.text)).tolist()

    def _both_read(self, score: Score) -> bool:
        return not score.foreign or self.members[1].spec.multilingual

    def cleared(self, score: Score) -> bool:
        return score.outputs[0] >= _CLEARLY_HARMLESS and score.risk < self.calibration.scout_exit

    def settled(self, score: Score) -> bool:
        return max(score.outputs) >= _CLEARLY_MILD and score.risk < self.calibration.first_exit


_EMPTY = [1.0, *[0.0] * (OUTPUTS - 1)]


def _badness(score: Score) -> float:
    return score.severity + 0.1 * sum(score.outputs[1 : len(MILD)])
