"""Messages through the engine and the ladder, with each member's strikes carried along."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice

from chatref.cli.scan.exports import Message
from chatref.engine.policy import Ladder, Sanction, decide
from chatref.engine.request import GuildContext, Judge, Request
from chatref.engine.verdict import Flag, Verdict

BATCH = 128
# Strongest first. `welfare` is a note about self-harm, and no sanction.
ACTIONS = ("timeout", "delete", "review", "welfare", "none")


@dataclass(frozen=True, slots=True)
class Finding:
    message: Message
    verdict: Verdict
    sanction: Sanction
    strikes: int  # Live before this message's incident.

    @property
    def welfare(self) -> bool:
        return Flag.SELF_HARM in self.verdict.flags

    @property
    def action(self) -> str:
        return "welfare" if self.welfare and not self.sanction else self.sanction.action


def replay(
    messages: Iterable[Message], engine: Judge, guild: GuildContext, ladder: Ladder, incident: timedelta
) -> Iterator[Finding]:
    """Offences within `incident` are one strike. Without an author and a time, each is a first offence."""
    strikes: dict[tuple[str, bool], list[datetime]] = {}  # As in the bot, mild and severe ones count apart.
    lifetime = timedelta(days=ladder.strike_days)
    stream = iter(messages)
    while batch := list(islice(stream, BATCH)):
        verdicts = engine.judge([Request(message.text, guild) for message in batch])
        for message, verdict in zip(batch, verdicts, strict=True):
            moment = message.moment if message.member else None
            key = (message.member, verdict.label.severe)
            ages = [moment - strike for strike in strikes.get(key, ())] if moment else []
            live = sum(incident < age <= lifetime for age in ages)
            decision = decide(verdict, ladder, live)
            if moment and decision.strike and not any(abs(age) <= incident for age in ages):
                strikes.setdefault(key, []).append(moment)
            yield Finding(message, verdict, decision.sanction, live)
