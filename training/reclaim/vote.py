"""The paper's ensemble: TF-IDF logistic regression, SetFit and a fine-tuned encoder, by majority."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from chatref.training.reclaim.encoder import Encoder, load_encoder, train_classifier
from chatref.training.reclaim.examples import Example
from chatref.training.reclaim.recipe import VoteRecipe
from chatref.training.reclaim.scoring import Answers
from chatref.training.reclaim.setfit import train_setfit
from chatref.training.reclaim.tfidf import TfidfJudge

_TFIDF, _SETFIT, _ENCODER = "tfidf.json", "setfit.safetensors", "encoder.safetensors"


@dataclass(frozen=True)
class Vote:
    tfidf: TfidfJudge
    setfit: Encoder
    encoder: Encoder

    @classmethod
    def fit(cls, recipe: VoteRecipe, examples: Sequence[Example]) -> Self:
        return cls(
            TfidfJudge.fit(recipe.tfidf, examples),
            train_setfit(recipe.setfit, examples, recipe.seed),
            train_classifier(recipe.encoder, examples, recipe.seed),
        )

    @classmethod
    def load(cls, recipe: VoteRecipe, folder: Path) -> Self:
        return cls(
            TfidfJudge.load(folder / _TFIDF),
            load_encoder(recipe.setfit, folder / _SETFIT),
            load_encoder(recipe.encoder, folder / _ENCODER),
        )

    def save(self, folder: Path) -> None:
        self.tfidf.save(folder / _TFIDF)
        self.setfit.save(folder / _SETFIT)
        self.encoder.save(folder / _ENCODER)

    def answer(self, examples: Sequence[Example]) -> Answers:
        scores = {
            "TF-IDF": self.tfidf.probabilities(examples),
            "SetFit": self.setfit.probabilities(examples),
            "encoder": self.encoder.probabilities(examples),
        }
        # The median of three is on the side of 0.5 that at least two are on.
        return Answers(scores | {"majority": np.median(list(scores.values()), axis=0)})
