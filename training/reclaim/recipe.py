"""The settings of `kind: reclaim` recipes. The files in training/recipes explain each."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from chatref.engine.documents import Strict, read_yaml, validate
from chatref.engine.errors import ChatrefError


class _Recipe(Strict):
    kind: Literal["reclaim"]
    seed: NonNegativeInt = 0


class Tfidf(Strict):
    features: PositiveInt
    c: PositiveFloat


class Lora(Strict):
    rank: PositiveInt
    alpha: PositiveFloat
    dropout: Annotated[float, Field(ge=0, lt=1)]


class Tuning(Strict):
    backbone: str
    epochs: PositiveInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    weight_decay: NonNegativeFloat = 0.01
    max_tokens: Annotated[int, Field(ge=8)] = 128
    top_layers: PositiveInt | None = None
    lora: Lora | None = None


class SetFitTuning(Tuning):
    pairs: PositiveInt


class ClassifierTuning(Tuning):
    majority_ratio: Annotated[float, Field(ge=1)] | None = None


class VoteRecipe(_Recipe):
    system: Literal["vote"]
    tfidf: Tfidf
    setfit: SetFitTuning
    encoder: ClassifierTuning


class CascadeRecipe(_Recipe):
    system: Literal["cascade"]
    encoder: ClassifierTuning
    confidence: Annotated[float, Field(ge=0.5, le=1)]
    llm: str | None
    protect_neutral: bool


class LinearRecipe(_Recipe):
    system: Literal["linear"]
    buckets: PositiveInt
    c: PositiveFloat
    queerreclaimlex_weight: PositiveFloat
    frames_weight: PositiveFloat
    corpora: dict[
        Literal["dynahate", "edos", "jigsaw_wiki", "gametox", "goemotions", "written"], PositiveFloat
    ]
    no_slur_factor: PositiveFloat
    more_slurs: tuple[str, ...] = ()
    more_groups: tuple[str, ...] = ()


Recipe = VoteRecipe | CascadeRecipe | LinearRecipe

_SYSTEMS: dict[str, type[Recipe]] = {"vote": VoteRecipe, "cascade": CascadeRecipe, "linear": LinearRecipe}


def load_recipe(path: Path) -> Recipe:
    document = read_yaml(path)
    system = str(document.get("system")) if isinstance(document, dict) else ""
    if system not in _SYSTEMS:
        raise ChatrefError(f"{path}: system: must be one of {', '.join(_SYSTEMS)}")
    recipe: Recipe = validate(_SYSTEMS[system], document, path)
    return recipe
