"""The report of a retraining round: training writes it, and the bot and the command show it."""

from chatref.engine.documents import Strict

REPORT = "report.json"


class Check(Strict):
    name: str
    rows: int
    live: int  # Counts out of `rows`.
    candidate: int
    passed: bool


class Report(Strict):
    live: str
    candidate: str
    labels: int
    checks: tuple[Check, ...]

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    def lines(self) -> list[str]:
        outcome = "passed the gate" if self.passed else "was refused"
        return [
            f"{self.candidate}, trained with {self.labels} labels, {outcome}. It was compared with {self.live}.",
            *(
                f"{'ok' if c.passed else 'FAILED'}: {c.name}: {c.live} before, {c.candidate} now, of {c.rows}"
                for c in self.checks
            ),
        ]
