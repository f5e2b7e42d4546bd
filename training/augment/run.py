"""One augmentation run and its output folder."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import get_args

from chatref.engine.request import Judge, Request
from chatref.engine.tables import safe_cell
from chatref.training import corpora
from chatref.training.augment.candidates import Candidate, write_rows
from chatref.training.augment.gates import Gated, Result, gate
from chatref.training.augment.plan import Pairs, Task, confused_pairs, plan
from chatref.training.augment.vocabulary import mine
from chatref.training.evaluation.outcomes import in_chunks

ACCEPTED, REJECTED, SAMPLE, JOURNAL = FILES = ("accepted.tsv", "rejected.tsv", "sample.tsv", "answers.jsonl")


class Augmenter:
    """GameTox's training rows and those set aside from them. Validation rows play no part."""

    def __init__(self, data: Path) -> None:
        self._train = corpora.load("gametox", data, "train")
        self._aside = corpora.load("gametox", data, "calibration")
        self._mined = mine(self._train)

    def confusions(self, seed: Judge) -> Pairs:
        requests = [Request(row.raw, thorough=True) for row in self._aside]
        verdicts = in_chunks(requests, seed.judge, "Finding confused classes")
        return confused_pairs(verdict.probabilities for verdict in verdicts)

    def tasks(self, pairs: Pairs, requests: int) -> list[Task]:
        return plan(self._train, pairs, self._mined, requests)

    def gate(self, candidates: Sequence[Candidate], *, low: float, high: float) -> list[Gated]:
        real = (row.text for row in (*self._train, *self._aside))
        return gate(candidates, real, chain.from_iterable(self._mined.values()), low=low, high=high)


def write_results(gated: Sequence[Gated], out: Path) -> None:
    """The accepted rows go to training exactly as written; the other two files are for spreadsheets."""
    accepted = [item.candidate for item in gated if item.result == "accepted"]
    sample = random.Random(0).sample(accepted, math.ceil(len(accepted) / 10))
    rejected = [
        (*item.candidate, item.result, f"{item.similarity:.2f}")
        for item in gated
        if item.result != "accepted"
    ]
    write_rows(out / ACCEPTED, Candidate._fields, accepted)
    write_rows(out / SAMPLE, Candidate._fields, ([*map(safe_cell, row)] for row in sample))
    write_rows(
        out / REJECTED,
        (*Candidate._fields, "reason", "similarity"),
        ([*map(safe_cell, row)] for row in rejected),
    )


def counts_table(gated: Sequence[Gated]) -> str:
    counts = Counter((label, item.result) for item in gated for label in (item.candidate.label, "all"))
    labels = [*sorted({item.candidate.label for item in gated}), "all"]
    rows = [("", *get_args(Result))]
    rows += [(label, *(f"{counts[label, result]:,}" for result in get_args(Result))) for label in labels]
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)]
    return "\n".join(row[0].ljust(widths[0]) + "".join(map(str.rjust, row[1:], widths[1:])) for row in rows)
