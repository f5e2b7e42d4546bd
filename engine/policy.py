"""The ladder: a verdict and the member's live strikes give the sanction. Pure, and shared by bot and CLI."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field, field_validator, model_serializer, model_validator

from chatref.engine.config import Config
from chatref.engine.documents import Strict
from chatref.engine.labels import Label
from chatref.engine.verdict import Certainty, Verdict

MAX_TIMEOUT = 28 * 86_400  # Discord's own limit, in seconds.

Action = Literal["none", "review", "delete", "timeout"]
Ground = Literal["harmless", "unsure", "likely", "lite", "sure"]

_UNITS = {"d": 86_400, "h": 3_600, "m": 60}
_WORDS = ("review", "delete", "warn", "timeout", "page", "kick", "ban")


def parse_duration(text: str) -> int:
    """The seconds in a timeout written as `10m`, `1h` or `7d`."""
    match = re.fullmatch(r"([0-9]{1,6}) ?(d(?:ays?)?|h(?:ours?)?|m(?:in(?:ute)?s?)?)", text.strip().lower())
    if not match or not 0 < (seconds := int(match[1]) * _UNITS[match[2][0]]) <= MAX_TIMEOUT:
        raise ValueError("a timeout is written like 10m, 1h or 7d, and lasts at most 28 days")
    return seconds


def format_duration(seconds: int) -> str:
    unit = "d" if seconds > 86_400 and seconds % 86_400 == 0 else "h" if seconds % 3_600 == 0 else "m"
    return f"{seconds // _UNITS[unit]}{unit}"


class Sanction(Strict):
    """One step of the ladder. People and the database both write it as text: `delete, timeout 1h, page`."""

    review: bool = False
    delete: bool = False
    warn: bool = False
    timeout: int = Field(default=0, ge=0, le=MAX_TIMEOUT)  # Seconds.
    page: bool = False
    kick: bool = False
    ban: bool = False

    @model_validator(mode="before")
    @classmethod
    def _read(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        fields: dict[str, int] = {}
        for part in value.lower().split(","):
            word, _, rest = part.strip().partition(" ")
            if word == "timeout":
                fields[word] = parse_duration(rest)
            elif word in _WORDS and not rest:
                fields[word] = True
            elif part.strip() != "none":
                raise ValueError(f"a step is none, or some of {', '.join(_WORDS)}, with commas between")
        return fields

    @model_serializer
    def __str__(self) -> str:
        words = (word for word in _WORDS if getattr(self, word))
        text = ", ".join(f"timeout {format_duration(self.timeout)}" if w == "timeout" else w for w in words)
        return text or "none"

    def __bool__(self) -> bool:
        return self.review or self.delete or self.page or self.punishes

    @property
    def punishes(self) -> bool:
        """Whether it touches the member, and not only the message."""
        return self.warn or self.timeout > 0 or self.kick or self.ban

    @property
    def action(self) -> Action:
        """Its strongest part. A kick or a ban counts as `timeout`."""
        if self.timeout or self.kick or self.ban:
            return "timeout"
        if self.delete:
            return "delete"
        return "review" if self else "none"

    def __or__(self, other: "Sanction") -> "Sanction":
        """The stronger of each part."""
        return Sanction(**{word: max(getattr(self, word), getattr(other, word)) for word in _WORDS})


class Rungs(Strict):
    """One class's ladder. `sure` lists the first offence, the second and so on; its last step repeats."""

    unsure: Sanction
    sure: tuple[Sanction, ...] = Field(min_length=1, max_length=10)

    @field_validator("unsure")
    @classmethod
    def _never_punishes(cls, sanction: Sanction) -> Sanction:
        if sanction.punishes:
            raise ValueError("an unsure verdict can only lead to review, delete or page")
        return sanction

    def step(self, strikes: int) -> Sanction:
        return self.sure[min(strikes, len(self.sure) - 1)]


class Ladder(Strict):
    strike_days: int = Field(ge=1, le=365)
    repeated_insults: int = Field(ge=0, le=100)
    automatic_removal: bool
    insult: Rungs
    offensive: Rungs
    hate: Rungs
    threat: Rungs
    extremism: Rungs

    def rungs(self, label: Label) -> Rungs:
        if label is Label.NON_TOXIC:
            return Rungs(unsure=Sanction(), sure=(Sanction(),))
        rungs: Rungs = getattr(self, label.value)
        return rungs


@dataclass(frozen=True, slots=True)
class Decision:
    sanction: Sanction
    ground: Ground

    @property
    def strike(self) -> bool:
        """Only a sure verdict that the ladder acts on counts against the member."""
        return self.ground == "sure" and (self.sanction.delete or self.sanction.punishes)


def load_ladder(config: Config) -> Ladder:
    return config.section("ladder", Ladder)


def decide(verdict: Verdict, ladder: Ladder, strikes: int = 0) -> Decision:
    if verdict.label is Label.NON_TOXIC or verdict.certainty is Certainty.NONE:
        return Decision(Sanction(), "harmless")
    rungs = ladder.rungs(verdict.label)
    if verdict.certainty is Certainty.UNSURE:
        return Decision(rungs.unsure, "unsure")
    step = rungs.step(strikes)
    if verdict.certainty is Certainty.SURE and verdict.profile == "full":
        return Decision(step, "sure")
    capped = Sanction(review=bool(step), delete=step.delete, page=step.page)
    return Decision(capped, "lite" if verdict.profile == "lite" else "likely")


def first_action(verdict: Verdict, ladder: Ladder) -> Action:
    """The strongest step for a first offence."""
    return decide(verdict, ladder).sanction.action
