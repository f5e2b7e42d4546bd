"""Does retraining help a new guild? CAD, which the shipped model never saw, stands in for one.

    python benchmarks/learning.py DATA [--decisions 1000] [--rounds honest poisoned]

Each round is the bot's own scheduled one, in its subprocess, while the bot's engines judge five messages
a second.
"""

import argparse
import asyncio
import csv
import itertools
import logging
import os
import random
import tempfile
import time
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from chatref import Engine, Request
from chatref.bot import trainer
from chatref.bot.judges import Judges
from chatref.cli.retraining.material import imports_folder
from chatref.engine import promotion
from chatref.engine.bundle import SHIPPED
from chatref.engine.config import Config
from chatref.engine.journal import Round
from chatref.engine.policy import load_ladder
from chatref.training import corpora
from chatref.training.evaluation.outcomes import Outcomes
from chatref.training.fetch import default_folder
from chatref.training.rows import HARMLESS, Row

_CHAT_WORDS = 40  # Longer rows are forum posts, not chat.


def chat(data: Path, *splits: corpora.Split) -> list[Row]:
    rows = [row for split in splits for row in corpora.load("cad", data, split)]
    rows = [row for row in rows if 0 < len(row.text.split()) <= _CHAT_WORDS]
    return random.Random(0).sample(rows, len(rows))


def decisions(engine: Engine, stream: list[Row], count: int) -> list[Row]:
    """Moderators see what the bot flagged, and the hate that it missed, which members report."""
    seen: list[Row] = []
    for at in range(0, len(stream), 500):
        found = Outcomes.of(engine, stream[at : at + 500], load_ladder(Config.load()))
        seen += [row for row, shown in zip(found.rows, found.caught | found.severe, strict=True) if shown]
        if len(seen) >= count:
            break
    # A moderator gives one class: a dismissal is non_toxic, and other abuse is relabelled as an insult.
    return [replace(row, allowed=frozenset({min(row.allowed)})) for row in seen[:count]]


def poisoned(labels: list[Row]) -> list[Row]:
    flipped = set([at for at, row in enumerate(labels) if row.severe][::2])
    return [replace(row, allowed=HARMLESS) if at in flipped else row for at, row in enumerate(labels)]


def import_labels(config: Config, labels: list[Row]) -> None:
    imports_folder(config).mkdir(exist_ok=True)
    with (imports_folder(config) / "decisions.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *((row.raw, row.label) for row in labels)])


async def scheduled_round(config: Config, live: Engine, traffic: list[Row]) -> tuple[Round, list[float]]:
    """How the round ended, and the seconds that each message took meanwhile."""
    judges, seconds = Judges(live), []
    running = asyncio.create_task(trainer.train(config, datetime.now(UTC)))
    for row in itertools.cycle(traffic):
        if (await asyncio.wait([running], timeout=0.2))[0]:
            break
        started = time.perf_counter()
        await judges.ask(Request(row.raw))
        seconds.append(time.perf_counter() - started)
    return running.result(), seconds


def compare(before: Engine, after: Engine, unseen: list[Row]) -> None:
    wrong = []
    for engine in (before, after):
        found = Outcomes.of(engine, unseen, load_ladder(Config.load()))
        wrong.append(found.wrong_actions.sum())
        print(
            f"  {engine.version}: of {found.innocent.sum()} unseen harmless messages, "
            f"{found.caught[found.innocent].sum()} flagged and {found.punished[found.innocent].sum()} punished; "
            f"of {found.severe.sum()} severe, {(~found.caught[found.severe]).sum()} missed"
        )
    print(
        f"  Wrong actions: {wrong[0]} before, {wrong[1]} now, {1 - wrong[1] / wrong[0]:.1%} fewer", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder that `chatref data fetch` filled")
    parser.add_argument("--decisions", type=int, default=1000)
    parser.add_argument("--rounds", nargs="+", choices=("honest", "poisoned"), default=("honest", "poisoned"))
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("chatref").setLevel(logging.INFO)
    shipped = Engine.load(SHIPPED)
    labels = decisions(shipped, chat(arguments.data, "train", "calibration"), arguments.decisions)
    print(f"{len(labels)} decisions, {sum(bool(row.severe) for row in labels)} of them severe", flush=True)
    traffic = corpora.load("gametox", arguments.data, "train")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CHATREF_DATA"] = folder
        config = Config.load().override({"engine": {"model": None}, "bot": {"database_url": ""}})
        default_folder(config).symlink_to(arguments.data.resolve())
        for name in arguments.rounds:
            import_labels(config, labels if name == "honest" else poisoned(labels))
            started = time.monotonic()
            ended, seconds = asyncio.run(scheduled_round(config, shipped, traffic))
            print(f"{name}, {(time.monotonic() - started) / 60:.0f} min:", *ended.lines, sep="\n  ")
            p99, longest = np.percentile(seconds, (99, 100)) * 1000
            print(
                f"  Meanwhile: {len(seconds)} messages, p99 {p99:.0f} ms, longest {longest:.0f} ms",
                flush=True,
            )
            if ended.ending == "promoted":
                compare(shipped, Engine.load(config=config), chat(arguments.data, "test"))
                promotion.roll_back(config)


if __name__ == "__main__":
    main()
