"""Logistic regression on the TF-IDF of unigrams and bigrams, stored as JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from chatref.engine.errors import ChatrefError
from chatref.training.reclaim.examples import Example
from chatref.training.reclaim.recipe import Tfidf


def _vectoriser(**options: Any) -> Any:
    # scikit-learn's default drops "i" and "u", which say who is meant.
    return TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+|[^\w\s]", **options)


@dataclass(frozen=True)
class TfidfJudge:
    terms: list[str]
    idf: list[float]
    weights: list[float]
    bias: float

    @classmethod
    def fit(cls, settings: Tfidf, examples: Sequence[Example]) -> Self:
        vectoriser = _vectoriser(max_features=settings.features)
        vectors = vectoriser.fit_transform([example.with_context for example in examples])
        model = LogisticRegression(C=settings.c, class_weight="balanced", max_iter=1000)
        model.fit(vectors, [example.protect for example in examples])
        terms = vectoriser.get_feature_names_out().tolist()
        return cls(terms, vectoriser.idf_.tolist(), model.coef_[0].tolist(), float(model.intercept_[0]))

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls(**json.loads(path.read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise ChatrefError(f"{path}: not a TF-IDF model: {error}") from error

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self)))

    def probabilities(self, examples: Sequence[Example]) -> NDArray[np.float64]:
        vectoriser = _vectoriser(vocabulary=self.terms)
        vectoriser.idf_ = np.array(self.idf)
        vectors = vectoriser.transform([example.with_context for example in examples])
        return np.asarray(expit(vectors @ np.array(self.weights) + self.bias))
