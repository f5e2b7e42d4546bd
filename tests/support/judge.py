"""A `Judge` whose verdicts are spelt out in the messages."""

from collections.abc import Sequence

from chatref.engine.errors import ChatrefError
from chatref.engine.labels import LABELS, Label
from chatref.engine.request import Request
from chatref.engine.verdict import Certainty, Flag, Profile, Step, Verdict


class SpeltOut:
    """A class's name gives that class, surely unless `maybe` is there too. `hopeless` is self-harm."""

    profile: Profile = "full"

    def __init__(self, version: str = "spelt-1") -> None:
        self.version = version
        self.seen: list[Request] = []

    def judge(self, requests: Sequence[Request]) -> list[Verdict]:
        if any(request.guild and "unknown" in request.guild.games for request in requests):
            raise ChatrefError("There is no game pack 'unknown'.")
        self.seen += requests
        return [self._verdict(request.text) for request in requests]

    def _verdict(self, text: str) -> Verdict:
        label = next((label for label in LABELS if label in text), Label.NON_TOXIC)
        span = (text.find(label), text.find(label) + len(label)) if label in text else None
        return Verdict(
            label,
            0.9,
            dict.fromkeys(LABELS, 0.02) | {label: 0.9},
            Certainty.NONE if not span else Certainty.UNSURE if "maybe" in text else Certainty.SURE,
            self.version,
            flags=(Flag.SELF_HARM,) if "hopeless" in text else (),
            trace=(
                Step("lim", "spelt", "fired", "named", span, text, {"share": 0.5, "count": 2}, after=label),
            ),
            spans=(span,) if span else (),
        )
