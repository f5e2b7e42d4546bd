"""A verdict in a terminal."""

import re

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from chatref.engine.labels import Label
from chatref.engine.verdict import Verdict
from chatref.engine.wording import describe, heading

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def _plain(text: str, style: str = "") -> Text:
    """A message must not steer the terminal. The length stays the same, so spans still fit."""
    return Text(_CONTROL.sub(" ", text), style)


def show(text: str, verdict: Verdict, action: str, *, tags: bool) -> None:
    colour = "red" if verdict.label.severe else "green" if verdict.label is Label.NON_TOXIC else "yellow"
    message = _plain(text, "bold")
    for start, end in verdict.spans:
        message.stylize(f"underline {colour}", start, end)
    summary = Text.assemble(
        (verdict.label, f"bold {colour}"), f"  {verdict.confidence:.0%}  action: {action}"
    )
    if verdict.flags:
        summary.append(f"  flags: {', '.join(verdict.flags)}")
    steps = Table.grid(padding=(0, 2))
    for step in verdict.trace:
        if step.outcome != "no_match":
            steps.add_row(Text(heading(step), "cyan"), _plain(describe(step)))
    if quiet := [heading(step) for step in verdict.trace if step.outcome == "no_match"]:
        steps.add_row(Text("Nothing found", "dim"), Text(", ".join(quiet), "dim"))
    if tags:
        steps.add_row(Text("Tags", "cyan"), _plain(" ".join(f"{word}/{tag}" for word, tag in verdict.tags)))
    Console().print(message, Padding(summary, (0, 2)), Padding(steps, (0, 2, 1, 2)))
