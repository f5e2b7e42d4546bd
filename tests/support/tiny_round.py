"""Retraining in the miniature world. As a script, it is the bot's own subprocess with that world's gate."""

import csv
from itertools import permutations

from chatref.training import corpora
from chatref.training.cases import Case
from chatref.training.evaluation import suite

MISJUDGED = "murder your dragon"  # Game talk that the tiny bundle takes for a threat.
_ENDINGS = ("now", "again", "today", "ok", "lol", "team", "please", "guys", "man")


def shrink_gate(patch):
    """The tiny bundle knows a few dozen words, so what it says of real sentences is noise."""
    cases = [Case(text="kill the dragon", expect="clean"), Case(text="i will stab you", expect="caught")]
    patch(suite, "load_cases", lambda: cases)
    patch(corpora, "EVALUATED", ("gametox",))


def write_labels(path, phrase=MISJUDGED, label="non_toxic"):
    """72 distinct texts."""
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = [(f"{phrase} {first} {second}", label) for first, second in permutations(_ENDINGS, 2)]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *rows])
    return path


if __name__ == "__main__":
    from chatref.cli.retraining.__main__ import main

    shrink_gate(setattr)
    main()
