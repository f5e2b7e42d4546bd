"""What a scan keeps in memory: counts, and the few messages that the report shows."""

import heapq
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from chatref.cli.scan.exports import Message
from chatref.cli.scan.replay import ACTIONS, Finding
from chatref.engine.labels import LABELS, Label

SHOWN = 200  # For each action.
ACTION_NAMES = {
    "timeout": "Timed out",
    "delete": "Deleted",
    "review": "Sent to review",
    "welfare": "Welfare notes",
    "none": "Left alone",
}


@dataclass
class Survey:
    """A first reading of the file, which finds a bad line before any model is loaded."""

    messages: int = 0
    skipped: int = 0
    untracked: int = 0
    unordered: int = 0
    latest: dict[str, datetime] = field(default_factory=dict)

    def add(self, message: Message) -> None:
        if not message.text:
            self.skipped += 1
            return
        self.messages += 1
        if not message.member or not (moment := message.moment):
            self.untracked += 1
            return
        self.unordered += moment < self.latest.get(message.member, moment)
        self.latest[message.member] = moment


@dataclass
class Tally:
    source: str
    model: str
    profile: str
    games: tuple[str, ...]
    survey: Survey
    labels: Counter[Label] = field(default_factory=Counter)
    actions: Counter[str] = field(default_factory=Counter)
    members: dict[str, Counter[str]] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    _shown: dict[str, list[tuple[float, int, Finding]]] = field(default_factory=dict)

    def add(self, finding: Finding) -> None:
        message = finding.message
        self.labels[finding.verdict.label] += 1
        # A welfare note is made even when the same message is also acted on.
        for action in {finding.action, "welfare"} if finding.welfare else {finding.action}:
            self.actions[action] += 1
            if action != "none":
                heap = self._shown.setdefault(action, [])
                heapq.heappush(heap, (finding.verdict.confidence, -message.position, finding))
                if len(heap) > SHOWN:
                    heapq.heappop(heap)
        if finding.sanction and message.member:
            self.members.setdefault(message.member, Counter())[finding.action] += 1
            self.names[message.member] = message.author or message.member

    def shown(self, action: str) -> list[Finding]:
        """The most confident findings that led to `action`, in the file's order."""
        return sorted((item[2] for item in self._shown.get(action, ())), key=lambda f: f.message.position)

    def share(self, count: int) -> str:
        share = count / self.survey.messages
        return "<0.1%" if 0 < share < 0.001 else f"{share:.1%}"

    def notes(self) -> list[str]:
        survey = self.survey
        notes = []
        if self.profile == "lite":
            notes.append("The lite profile never times anyone out.")
        if survey.skipped:
            notes.append(f"Skipped, being from bots or Discord itself or without text: {survey.skipped:,}.")
        if survey.untracked:
            notes.append(
                "Judged as first offences, for lack of an author or of a time such as 2026-01-31 18:30: "
                f"{survey.untracked:,}."
            )
        if survey.unordered:
            notes.append("The file is not in time order, so some repeats are judged as first offences.")
        return notes

    def summary(self) -> str:
        def row(name: str, count: int) -> str:
            return f"  {name:<20}{count:>10,}{self.share(count):>9}"

        lines = [
            f"Messages judged in {self.source}: {self.survey.messages:,}",
            f"Model {self.model}, {self.profile} profile",
            "\nWhat the ladder would have done",
            *(row(ACTION_NAMES[action], self.actions[action]) for action in ACTIONS),
            "\nClasses",
            *(row(label.display, self.labels[label]) for label in LABELS),
            "",
            *self.notes(),
        ]
        return "\n".join(lines).rstrip() + "\n"
