"""The whole engine on QueerReclaimLex, each row judged with a safeguard that never saw its template.

python benchmarks/reclaimed.py DATA
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from chatref import Engine, Request
from chatref.engine.config import Config
from chatref.engine.policy import first_action, load_ladder
from chatref.training.evaluation.metrics import share
from chatref.training.reclaim import out_of_fold


def main(data: Path) -> None:
    whole, ladder = Engine.load(profile="full").pipeline, load_ladder(Config.load())
    rows = out_of_fold(data, count=3)
    attack, anyone = np.array([row.attack for row in rows]), np.array([row.from_anyone for row in rows])
    for title, guarded in (("With the safeguard", True), ("Without it", False)):
        actions = []
        for row in rows:
            knowledge = replace(whole.knowledge, reclaim=row.model if guarded else None)
            actions.append(
                first_action(replace(whole, knowledge=knowledge).judge([Request(row.text)])[0], ladder)
            )
        flagged, punished = np.array(actions) != "none", np.isin(actions, ("delete", "timeout"))
        print(title)
        print(f"  {attack.sum()} attacks, review or more: {share(flagged[attack])}")
        print(f"  {(~attack).sum()} others, punished: {share(punished[~attack])}")
        print(f"  {anyone.sum()} harmless from anyone, review or more: {share(flagged[anyone])}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
