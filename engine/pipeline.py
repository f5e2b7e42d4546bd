"""The way of a message: clean, scout, ensemble, fusion, LIM, safeguards, Verdict."""

from collections.abc import Sequence
from dataclasses import dataclass

from chatref.engine.calibration import NEVER
from chatref.engine.ensemble import Ensemble, Score
from chatref.engine.fusion import fuse
from chatref.engine.labels import LABELS, Label
from chatref.engine.lexicons import Role
from chatref.engine.reading import Reader, Reading, merge_spans
from chatref.engine.request import Request
from chatref.engine.ruling import Finding, Knowledge, Rule, Ruling, fired
from chatref.engine.safeguards import guild, self_harm
from chatref.engine.verdict import Certainty, Flag, Profile, Span, Step, Verdict

# The scout never clears a message with one of these on its own.
_WARY = (
    Role.SLURS,
    Role.AMBIGUOUS_SLURS,
    Role.IDENTITY,
    Role.GOADING,
    Role.DEATH_WISH,
    Role.POLITICAL_NAMES,
    Role.SLOGANS,
)
_AGREED = Step("lim", "rules", "skipped", "agreed")
_CLEARED = Step("lim", "rules", "skipped", "cleared")
_PLAINLY_HARMLESS = 0.9
_STRONG_LEANING = 2.0


@dataclass(frozen=True)
class Pipeline:
    reader: Reader
    ensemble: Ensemble
    knowledge: Knowledge
    rules: Sequence[Rule]
    safeguards: Sequence[Rule]
    version: str
    paper: bool = False  # Both members on everything, and rules on their disagreements only.
    early_exit: bool = True

    @property
    def profile(self) -> Profile:
        return "full" if self.ensemble.members else "lite"

    def judge(self, requests: Sequence[Request]) -> list[Verdict]:
        wholes = [self.reader.read(request) for request in requests]
        readings = [self._blanked(whole) for whole in wholes]
        return [self._decide(*parts) for parts in zip(wholes, readings, self._score(readings), strict=True)]

    def score(self, requests: Sequence[Request]) -> list[Score]:
        """What the models say before any rule."""
        return self._score([self._blanked(self.reader.read(request)) for request in requests])

    def _score(self, readings: Sequence[Reading]) -> list[Score]:
        return self.ensemble.score(
            [reading.cleaned.text for reading in readings],
            [_is_wary(reading) for reading in readings],
            [reading.request.thorough or self.paper or not self.early_exit for reading in readings],
        )

    def _blanked(self, whole: Reading) -> Reading:
        """The message without the words that must never count against anyone."""
        spared = guild.allowed(whole) + self_harm.phrases(whole)
        return whole.without(spared) if spared else whole

    def _decide(self, whole: Reading, reading: Reading, score: Score) -> Verdict:
        ruling = Ruling(reading, score, self.knowledge)
        self._note_cleaning(whole, ruling)
        fuse(ruling, self.ensemble.members, paper=self.paper)
        thorough = reading.request.thorough
        if self.paper and not ruling.disputed:
            ruling.trace.append(_AGREED)
        elif score.outputs[0] >= _PLAINLY_HARMLESS and not (thorough or self.paper or _is_wary(reading)):
            ruling.trace.append(_CLEARED)
        else:
            for rule in self.rules:
                ruling.apply(rule.stage, rule.name, rule.check(ruling))
        ruling.apply("safeguard", "self_harm", self_harm.check(whole, ruling))
        for rule in self.safeguards:
            finding = rule.check(ruling)
            if finding or thorough or ruling.label.severe:
                ruling.apply(rule.stage, rule.name, finding)
        return self._verdict(whole, ruling, score.window)

    def _note_cleaning(self, whole: Reading, ruling: Ruling) -> None:
        if disguises := whole.cleaned.disguises:
            ruling.flags.append(Flag.DISGUISED)
            statistic = {"kinds": ", ".join(disguises)}
            ruling.trace.append(Step("clean", "clean", "fired", "disguise", statistic=statistic))
        for hit in guild.allowed(whole)[:5]:
            ruling.trace.append(
                fired(whole, "safeguard", "allow", Finding("allowed", whole.extent(hit)), None, None)
            )
        for hit in whole.hits(Role.GUILD_TERM)[:5] if whole.guild.entries else ():
            finding = Finding("recognised", whole.extent(hit))
            ruling.trace.append(fired(whole, "safeguard", "game_term", finding, None, None))

    def _verdict(self, whole: Reading, ruling: Ruling, window: Span) -> Verdict:
        shares = dict(zip(LABELS, ruling.score.shares, strict=True))
        label = ruling.label
        spans: list[Span] = []
        if label is not Label.NON_TOXIC:
            spans = merge_spans(ruling.spans or self._weightiest(ruling, window))
        if label.severe:
            ruling.trace.append(self._threshold_step(ruling))
        wants_tags = whole.request.tags or label.severe
        return Verdict(
            label=label,
            confidence=shares[label],
            probabilities=shares,
            certainty=ruling.certainty,
            model_version=self.version,
            profile=self.profile,
            flags=tuple(ruling.flags),
            trace=tuple(ruling.trace),
            spans=tuple(spans),
            tags=whole.tags() if wants_tags else (),
        )

    def _weightiest(self, ruling: Ruling, window: Span) -> list[Span]:
        """With no rule to point at words, those that weigh most in the scout's reading of the worst window."""
        if not ruling.label.severe and not ruling.reading.request.thorough:
            return []
        words = [word for word in ruling.reading.words if window[0] <= word.start < window[1]]
        leanings = self.ensemble.scout.leanings([word.text for word in words], LABELS.index(ruling.label))
        least = max(_STRONG_LEANING, 0.5 * max(leanings, default=0))
        locate = ruling.reading.cleaned.locate
        return [
            locate(word.start, word.end) for word, lean in zip(words, leanings, strict=True) if lean >= least
        ]

    def _threshold_step(self, ruling: Ruling) -> Step:
        thresholds = self.knowledge.thresholds
        statistic = {
            "severe": round(ruling.score.severity, 4),
            "probability": round(ruling.share(ruling.label), 4),
            "review_at": round(ruling.review_at, 4),
            "delete_at": thresholds.delete.get(ruling.label, NEVER),
            "sure_at": thresholds.sure.get(ruling.label, NEVER),
        }
        reason = ruling.certainty.value
        if ruling.grade(ruling.score) != (ruling.label, ruling.certainty):
            reason = "by_rule"
        elif ruling.certainty is Certainty.LIKELY and ruling.label not in thresholds.sure:
            reason = "never_sure"
        return Step("decision", "thresholds", "fired", reason, statistic=statistic, after=ruling.label)


def _is_wary(reading: Reading) -> bool:
    return reading.has(*_WARY) or (
        reading.has(Role.REAL_LIFE) and reading.has(Role.SECOND_PERSON, Role.VIOLENCE, Role.DYING)
    )
