"""Does retraining help a new guild? CAD, which the shipped model never saw, stands in for one.

python benchmarks/learning.py DATA [--decisions 800] [--rounds honest poisoned]
"""

import argparse
import logging
import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from chatref import Engine
from chatref.engine import registry
from chatref.engine.config import Config
from chatref.engine.policy import load_ladder
from chatref.training import corpora
from chatref.training.evaluation.outcomes import Outcomes
from chatref.training.retraining import Effort, retrain
from chatref.training.rows import HARMLESS, Row

_CHAT_WORDS = 40  # Longer rows are forum posts, not chat.


def chat(data: Path, split: corpora.Split) -> list[Row]:
    rows = [row for row in corpora.load("cad", data, split) if 0 < len(row.text.split()) <= _CHAT_WORDS]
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that `chatref data fetch` filled")
    parser.add_argument("--decisions", type=int, default=800)
    parser.add_argument("--rounds", nargs="+", choices=("honest", "poisoned"), default=("honest", "poisoned"))
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("chatref").setLevel(logging.INFO)
    with tempfile.TemporaryDirectory() as folder:
        config = Config.load().override({"data_dir": folder})
        shipped, ladder = Engine.load(), load_ladder(config)
        labels = decisions(shipped, chat(arguments.data, "train"), arguments.decisions)
        print(
            f"{len(labels)} decisions, {sum(bool(row.severe) for row in labels)} of them severe", flush=True
        )
        for name in arguments.rounds:
            started = time.monotonic()
            taught = labels if name == "honest" else poisoned(labels)
            report = retrain(taught, config, arguments.data, Effort(), live=shipped)
            print(
                f"{name}, {(time.monotonic() - started) / 60:.0f} min:",
                *report.lines(),
                sep="\n  ",
                flush=True,
            )
            if name == "honest" and report.passed:
                unseen = chat(arguments.data, "test")
                for engine in (
                    shipped,
                    Engine.load(registry.models_folder(config) / report.candidate, config=config),
                ):
                    found = Outcomes.of(engine, unseen, ladder)
                    flagged, missed = (
                        int((found.wrong_actions & side).sum()) for side in (found.innocent, found.severe)
                    )
                    print(
                        f"  {engine.version}: of {len(unseen)} unseen, {flagged} wrongly flagged, {missed} missed"
                    )


if __name__ == "__main__":
    main()
