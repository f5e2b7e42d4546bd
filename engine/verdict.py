"""What the engine says of a message, and the record of how it got there."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from typing import Any, Literal

from pydantic import TypeAdapter

from chatref.engine.labels import Label

Span = tuple[int, int]
Profile = Literal["full", "lite"]
Stage = Literal["clean", "scout", "ensemble", "fusion", "lim", "safeguard", "decision", "second_opinion"]
Outcome = Literal["fired", "no_match", "skipped", "failed"]


class Certainty(StrEnum):
    """How far the ladder may rely on the label."""

    NONE = "none"  # Nothing to act on.
    UNSURE = "unsure"  # Worth a moderator's look.
    LIKELY = "likely"  # Enough to delete and ask for review, never for a timeout.
    SURE = "sure"  # Past the threshold at which the class showed 90% precision.


class Flag(StrEnum):
    SELF_HARM = "self_harm"  # A welfare note, never an offence.
    NOT_AN_ATTACK = "not_an_attack"  # A slur or identity term that is reclaimed, quoted or discussed.
    REPORTED_SPEECH = "reported_speech"
    TARGETED = "targeted"  # The toxic words are aimed at a second person.
    DISGUISED = "disguised"
    DEGRADED = "degraded"  # `lite` stood in for `full`, or a stage failed.


@dataclass(frozen=True, slots=True)
class Step:
    """One stage or rule's finding, emitted by the code that decided. `wording.describe` puts it in words."""

    stage: Stage
    rule: str
    outcome: Outcome
    reason: str = ""  # A stable code for the rule's branch.
    span: Span | None = None  # Offsets into the original message.
    words: str = ""  # The original message's text at `span`.
    statistic: Mapping[str, float | int | str] = field(default_factory=dict)
    before: Label | None = None
    after: Label | None = None


@dataclass(frozen=True, slots=True)
class Verdict:
    label: Label
    confidence: float
    probabilities: Mapping[Label, float]
    certainty: Certainty
    model_version: str
    profile: Profile = "full"
    flags: tuple[Flag, ...] = ()
    trace: tuple[Step, ...] = ()
    spans: tuple[Span, ...] = ()  # The deciding words, in order and not overlapping; may be empty.
    tags: tuple[tuple[str, str], ...] = ()  # (word, T|C|D|S|P|O), for flagged messages or on request.

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data. Cases store it, so fields are only ever added, with a default."""
        data: dict[str, Any] = _adapter().dump_python(self, mode="json")
        return data

    @staticmethod
    def from_dict(data: Mapping[str, Any]) -> "Verdict":
        return _adapter().validate_python(data)


@cache
def _adapter() -> TypeAdapter[Verdict]:
    return TypeAdapter(Verdict)
