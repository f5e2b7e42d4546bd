"""The settings of a `kind: tagger` recipe. training/recipes/tagger.yml explains each."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from chatref.engine.documents import Strict

Rate = Annotated[float, Field(ge=0, lt=1)]


class TaggerRecipe(Strict):
    kind: Literal["tagger"]
    seed: NonNegativeInt
    buckets: PositiveInt
    embedding_size: PositiveInt
    hidden_size: PositiveInt
    residual: bool
    label_forcing: bool
    crf: bool
    epochs: PositiveInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    embedding_dropout: Rate
    word_dropout: NonNegativeFloat
    typo_rate: Rate
    everyday_sentences: NonNegativeInt
    everyday_min_count: PositiveInt
    word_lists: bool
    margins: dict[Annotated[str, Field(pattern="^[TCDSP]$")], NonNegativeFloat]
    set_aside: Rate
    ablations: bool
