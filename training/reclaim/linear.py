"""Fit and measure the shipped safeguard, `chatref.engine.reclaim.ReclaimModel`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rich.table import Table
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from chatref.engine.cleaning import clean
from chatref.engine.reclaim import SLUR, Masker, ReclaimModel, has_term, vectorise
from chatref.training.reclaim.examples import Example, by_label, folds, read_examples
from chatref.training.reclaim.recipe import LinearRecipe
from chatref.training.reclaim.scoring import Answers
from chatref.training.reclaim.sources import build_masker, corpus_examples, extra_examples, frames

_ATTACK_CORPORA = ("dynahate", "edos", "jigsaw_wiki", "gametox")


class Fold(NamedTuple):
    model: ReclaimModel
    unseen: list[Example]  # From templates that the model was not trained on.


class Trainer:
    """`data` is the corpora folder, or a table, which then stands in for all the public corpora."""

    def __init__(self, recipe: LinearRecipe, data: Path) -> None:
        self._recipe = recipe
        self.examples = read_examples(data)
        self._masker = build_masker(recipe)
        extra = extra_examples(recipe, data, self._masker) if data.is_dir() else frames(recipe.frames_weight)
        self._extra = list(extra)

    def fit(self, examples: Sequence[Example]) -> ReclaimModel:
        weight = self._recipe.queerreclaimlex_weight
        rows = [replace(e, text=clean(e.text).text, weight=weight) for e in examples] + self._extra
        rows = [row for row in rows if has_term(self._masker.tokens(row.text))]
        by_label(rows)
        vectors = _matrix(rows, self._masker, self._recipe.buckets)
        weights = np.array([row.weight for row in rows])
        known = np.array([row.protect and row.from_anyone is not None for row in rows])
        heads = [
            self._regression(vectors, np.array([row.protect for row in rows]), weights),
            self._regression(
                vectors[known], np.array([bool(r.from_anyone) for r in rows])[known], weights[known]
            ),
        ]
        return ReclaimModel(
            self._masker,
            np.stack([head.coef_[0] for head in heads], axis=1),
            np.concatenate([head.intercept_ for head in heads]),
        )

    def cross_validate(self, count: int) -> Iterator[Fold]:
        return (Fold(self.fit(train), test) for train, test in folds(self.examples, count))

    def _regression(self, vectors: Any, labels: Any, weights: Any) -> Any:
        regression = LogisticRegression(C=self._recipe.c, solver="liblinear", random_state=self._recipe.seed)
        return regression.fit(vectors, labels, weights)


def _matrix(rows: Sequence[Example], masker: Masker, buckets: int) -> Any:
    columns, values = zip(*(vectorise(masker.tokens(row.text), buckets) for row in rows), strict=True)
    starts = [0, *accumulate(map(len, columns))]
    return csr_matrix((list(chain(*values)), list(chain(*columns)), starts), shape=(len(rows), buckets))


def answer(model: ReclaimModel, examples: Sequence[Example]) -> Answers:
    return Answers({"linear": np.array([model.not_attack(clean(example.text).text) for example in examples])})


def real_attacks(model: ReclaimModel, data: Path) -> Table:
    """How often the safeguard would excuse an attack with a slur, on rows set aside from training."""
    table = Table("Corpus", "Attacks", "Scored above 0.5", title="Attacks with a slur, set aside")
    for name in _ATTACK_CORPORA:
        if (data / name).is_dir():
            scores = [
                model.not_attack(example.text)
                for example in corpus_examples(name, data, "calibration", model.masker)
                if not example.protect and SLUR in model.masker.tokens(example.text)
            ]
            excused = sum(score > 0.5 for score in scores)
            table.add_row(name, str(len(scores)), f"{excused} ({excused / max(len(scores), 1):.1%})")
    return table
