"""Fit the scout: a softmax regression on partial labels, and one more column that tells English from the rest."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from scipy import optimize, sparse
from sklearn.linear_model import LogisticRegression

from chatref.engine.labels import OUTPUTS
from chatref.engine.scout import PAIR_VALUE, length_scale, pair_features, word_features
from chatref.engine.words import words_of
from chatref.training.recipe import Scout
from chatref.training.rows import Row
from chatref.training.targets import targets

_ENGLISH = {"dynahate", "goemotions", "diplomacy", "edos", "convabuse", "jigsaw_threats", "hatemoji"}
_FOREIGN = {"gahd", "germeval2018", "russian_vk_toxicity"}
_OTHER_SCRIPT = re.compile(r"[\u0370-\u052f]|[ąęłśżźćńğışőűěřů]")


class _Features:
    """Texts by words, times words by buckets: kept as factors, which is many times smaller than their product."""

    def __init__(self, rows: Sequence[Row], size: int) -> None:
        texts = [words_of(row.text) for row in rows]
        numbers = {word: n for n, word in enumerate(dict.fromkeys(word for words in texts for word in words))}
        scales = [length_scale(len(words)) for words in texts]
        self.spelling = _matrix([word_features(word, size) for word in numbers], size)
        counted = [([numbers[w] for w in ws], [s] * len(ws)) for ws, s in zip(texts, scales, strict=True)]
        self.words = _matrix(counted, len(numbers))
        paired = [
            (pair_features(words, size), [scale * PAIR_VALUE] * (len(words) + 1))
            for words, scale in zip(texts, scales, strict=True)
        ]
        self.pairs = _matrix(paired, size)

    def times(self, weights: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.asarray(self.words @ (self.spelling @ weights) + self.pairs @ weights)

    def back(self, gradient: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.asarray(self.spelling.T @ (self.words.T @ gradient) + self.pairs.T @ gradient)


def _matrix(rows: Sequence[tuple[list[int], list[float]]], columns: int) -> sparse.csr_matrix:
    starts = np.cumsum([0, *(len(indices) for indices, _ in rows)])
    indices = np.fromiter((index for row, _ in rows for index in row), np.int32)
    values = np.fromiter((value for _, row in rows for value in row), np.float32)
    return sparse.csr_matrix((values, indices, starts), shape=(len(rows), columns))


def train_scout(recipe: Scout, rows: Sequence[Row], out: Path, start_from: Path | None = None) -> None:
    """With `start_from`, the weights stay near that scout's instead of near zero, and keep its languages."""
    start = load_file(start_from) if start_from else None
    size = len(start["weights"]) if start else 2**recipe.bits
    features, wanted = _Features(rows, size), targets(rows)
    anchor = np.zeros((size + 1, OUTPUTS), np.float32)  # The last row is the bias.
    if start:
        anchor[:] = np.vstack([start["weights"], start["bias"]])[:, :OUTPUTS]
    # Common features have far steeper gradients than rare ones. Rescaling them makes L-BFGS converge sooner.
    usage = np.append(features.back(np.ones((len(rows), 1), np.float32))[:, 0], len(rows))
    scale = ((usage * 0.02 + 1) ** -0.5).astype(np.float32)[:, None]

    def objective(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        change = flat.reshape(anchor.shape).astype(np.float32) * scale
        weights = anchor + change
        loss, slope = wanted.log_loss(features.times(weights[:-1]) + weights[-1])
        gradient = np.vstack([features.back(slope.astype(np.float32)), slope.sum(0, dtype=np.float32)])
        penalty = recipe.l2 * float(np.square(change).sum(dtype=np.float64))
        return loss + penalty, ((gradient + 2 * recipe.l2 * change) * scale).ravel().astype(np.float64)

    options = {"maxiter": recipe.iterations, "maxcor": 5}
    fitted = optimize.minimize(objective, np.zeros(anchor.size), jac=True, method="L-BFGS-B", options=options)
    language = np.append(start["weights"][:, -1], start["bias"][-1]) if start else _language(rows, features)
    weights = np.column_stack([anchor + fitted.x.reshape(anchor.shape) * scale, language])
    save_file({"weights": weights[:-1].astype(np.float16), "bias": weights[-1].astype(np.float32)}, out)


def _language(rows: Sequence[Row], features: _Features) -> NDArray[np.float64]:
    known = {at: foreign for at, row in enumerate(rows) if (foreign := _is_foreign(row)) is not None}
    if len(set(known.values())) < 2:
        return np.append(np.zeros(features.pairs.shape[1]), -1.0)
    chosen = list(known)
    inputs = features.words[chosen] @ features.spelling + features.pairs[chosen]
    model = LogisticRegression(C=1.0, solver="liblinear", tol=1e-3)
    model.fit(inputs, list(known.values()))
    return np.append(model.coef_[0], model.intercept_)


def _is_foreign(row: Row) -> bool | None:
    if row.source == "written":
        return row.group != "en"
    if row.source in _FOREIGN or _OTHER_SCRIPT.search(row.text):
        return True
    return False if row.source in _ENGLISH else None
