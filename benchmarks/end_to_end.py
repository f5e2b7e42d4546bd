"""Send a GameTox CSV through the real cogs, and compare the stored cases with `chatref classify --json`.

    python benchmarks/end_to_end.py val.csv

Each message comes from a new member of a simulated server, so each is a first offence. Exits with 1 if
any message differs.
"""

import argparse
import asyncio
import csv
import json
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from rich.console import Console
from rich.progress import track

from chatref.bot.case import Case, Kind, State
from chatref.bot.judges import Judges
from chatref.cli.practice_server import practice_server
from chatref.engine.config import Config
from chatref.engine.core import Engine
from chatref.engine.labels import LABELS

BURST = 32
# The caps would hold punishments back, and the simulated clock stands still.
UNCAPPED = {"bot": {"punishments_per_minute": 1_000_000, "notices_per_minute": 1_000_000}}

Outcome = tuple[str, str | None]  # The action, and the label of the case that it needs.


def read_messages(path: Path) -> list[str]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file)
        column = next((name for name in ("message", "text") if name in (rows.fieldnames or ())), None)
        if column is None:
            sys.exit(f"{path} has no `message` or `text` column.")
        return [text for row in rows if (text := " ".join(row[column].split()))]


def classify(texts: list[str], options: list[str]) -> list[dict]:
    command = [sys.executable, "-m", "chatref.cli", "classify", "--json", *options]
    done = subprocess.run(
        command, input="\n".join(texts), stdout=subprocess.PIPE, encoding="utf-8", check=True
    )
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def outcome(case: Case | None, deleted: bool, timed_out: bool) -> Outcome:
    """The action is read from the simulated server, and the case must record the same."""
    recorded = bool(case and case.find(Kind.DELETE, State.DONE)), bool(case and case.timeout)
    if recorded != (deleted, timed_out) or (
        case and not (case.settled and case.card and not case.card.failure)
    ):
        return "misrecorded", case and case.label
    if case is None:
        return "none", None
    return "timeout" if timed_out else "delete" if deleted else "review", case.label


async def moderate(texts: list[str], engine: Engine, config: Config) -> tuple[list[Outcome], Counter[str]]:
    outcomes = []
    async with practice_server(config.override(UNCAPPED), Judges(engine)) as server:
        store, backend = server.host.referee.core.store, server.env.backend
        for start in track(range(0, len(texts), BURST), "Moderating", console=Console(stderr=True)):
            burst = [(server.join(), text) for text in texts[start : start + BURST]]
            sent = [
                (player, backend.create_message(server.chat.id, player.id, text)) for player, text in burst
            ]
            await server.env.settle(idle=0.005)
            for player, message in sent:
                cases = [c for c in await store.cases.about(server.guild.id, message.id) if not c.welfare]
                deleted = message.id not in backend.messages[server.chat.id]
                found = outcome(cases[0] if cases else None, deleted, server.silenced(player))
                outcomes.append(found if len(cases) < 2 else ("doubled", None))
        figures = await store.statistics.figures(server.guild.id, server.env.now())
    return outcomes, sum(figures.days.values(), Counter[str]())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("csv", type=Path)
    parser.add_argument("--limit", type=int, help="Only the first so many messages.")
    parser.add_argument("--profile", choices=("full", "lite"))
    arguments = parser.parse_args()

    texts = read_messages(arguments.csv)[: arguments.limit]
    verdicts = classify(texts, ["--profile", arguments.profile] if arguments.profile else [])
    config = Config.load()
    engine = Engine.load(profile=arguments.profile, config=config)
    started = time.perf_counter()
    outcomes, counted = asyncio.run(moderate(texts, engine, config))
    seconds = time.perf_counter() - started

    differences = 0
    for text, verdict, found in zip(texts, verdicts, outcomes, strict=True):
        expected = verdict["action"], None if verdict["action"] == "none" else verdict["label"]
        if found != expected:
            differences += 1
            print(f"{text!r}: classify says {expected}, the bot {found}")
    labels = Counter(verdict["label"] for verdict in verdicts)
    judged = sum(counted[label] for label in LABELS)
    print(f"{engine.version}, {engine.profile}: {judged:,} of {len(texts):,} judged in {seconds:.0f} s")
    print("Actions:", dict(Counter(action for action, _ in outcomes)))
    print("Labels (bot, classify):", {label.value: (counted[label], labels[label]) for label in LABELS})
    print(f"Messages whose case or action differs from `chatref classify`: {differences}")
    sys.exit(differences > 0 or judged != len(texts))


if __name__ == "__main__":
    main()
