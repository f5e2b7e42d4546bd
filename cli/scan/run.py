"""One scan, from the export to its three files."""

import csv
from collections.abc import Callable, Iterable
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel, NonNegativeFloat
from rich.console import Console
from rich.progress import track

from chatref.cli.scan.exports import read_export
from chatref.cli.scan.replay import Finding, replay
from chatref.cli.scan.report import render
from chatref.cli.scan.tally import Survey, Tally
from chatref.engine.config import Config
from chatref.engine.errors import ChatrefError
from chatref.engine.policy import load_ladder
from chatref.engine.request import GuildContext, Judge
from chatref.engine.tables import safe_cell

SUMMARY, VERDICTS, REPORT = FILES = ("summary.txt", "verdicts.csv", "report.html")
COLUMNS = (
    "position",
    "time",
    "author",
    "text",
    "label",
    "confidence",
    "certainty",
    "flags",
    "action",
    "steps",
)


class _Incidents(BaseModel):
    """The one key of the `bot` section that a scan needs, read without importing discord.py."""

    incident_seconds: NonNegativeFloat


def scan(
    path: Path,
    out: Path,
    load_engine: Callable[[], Judge],
    guild: GuildContext,
    config: Config,
    text_column: str | None = None,
) -> Tally:
    """An earlier scan's files in `out` are replaced only once this one has finished."""
    if path.resolve() in [(out / name).resolve() for name in FILES]:
        raise ChatrefError(f"The scan would overwrite {path}. Choose another folder with --out.")
    ladder = load_ladder(config)
    incident = timedelta(seconds=config.section("bot", _Incidents).incident_seconds)
    survey = Survey()
    for message in read_export(path, text_column):
        survey.add(message)
    if not survey.messages:
        hint = (
            " JSON needs a list of messages, alone or under `messages`."
            if path.suffix.lower() == ".json"
            else ""
        )
        raise ChatrefError(f"{path}: no messages with text.{hint}")

    engine = load_engine()
    tally = Tally(
        path.name.encode(errors="replace").decode(), engine.version, engine.profile, guild.games, survey
    )
    messages = (message for message in read_export(path, text_column) if message.text)
    console = Console(stderr=True)
    findings = track(
        replay(messages, engine, guild, ladder, incident),
        "Judging",
        total=survey.messages,
        console=console,
        disable=not console.is_terminal,
    )
    try:
        out.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=out, prefix=".scan-") as folder:
            drafts = Path(folder)
            _write_verdicts(drafts / VERDICTS, findings, tally)
            (drafts / SUMMARY).write_text(tally.summary(), "utf-8")
            (drafts / REPORT).write_text(render(tally), "utf-8")
            for name in FILES:
                (drafts / name).replace(out / name)
    except OSError as error:
        raise ChatrefError(f"The results cannot be written in {out}: {error.strerror}.") from error
    return tally


def _write_verdicts(path: Path, findings: Iterable[Finding], tally: Tally) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        # Every cell is quoted, or a spreadsheet that splits at semicolons would find a formula in "a;=1".
        writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
        writer.writerow(COLUMNS)
        for finding in findings:
            tally.add(finding)
            message, verdict = finding.message, finding.verdict
            writer.writerow(
                (
                    message.position,
                    *map(safe_cell, (message.time, message.author or message.author_id, message.text)),
                    verdict.label,
                    f"{verdict.confidence:.3f}",
                    verdict.certainty,
                    " ".join(verdict.flags),
                    finding.action,
                    finding.sanction,
                )
            )
