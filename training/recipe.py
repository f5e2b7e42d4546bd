"""The YAML recipe of a bundle: its members, what each trains on, and how."""

from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from chatref.engine.documents import PACKAGE_ROOT, Strict
from chatref.engine.errors import ChatrefError
from chatref.engine.settings import Share

RECIPES = PACKAGE_ROOT / "training" / "recipes"


class Source(Strict):
    """One source's part in each epoch."""

    name: str
    rows: PositiveInt | None = None  # Each epoch takes the next this many, in shuffled order. Default: all.
    severe_share: Share | None = None  # Of those rows. Default: as in the source.
    repeat: PositiveInt = 1
    toxic_repeat: PositiveInt = 1  # Further multiplies the rows that are certainly severe or in distress.
    max_words: PositiveInt | None = None  # Longer rows are left out: cutting one could cut its abuse.
    merge: bool = True  # Merge repeated texts into one row with a soft label.
    disguised: Share = 0  # The share of rows that is replaced by each kind of altered copy.
    swapped: Share = 0
    padded: Share = 0


class Lora(Strict):
    rank: PositiveInt = 16
    alpha: PositiveFloat = 32
    top_layers: PositiveInt | None = None  # Default: every layer.


class Stage(Strict):
    """More training for a member, from the weights that it has reached."""

    epochs: PositiveInt
    learning_rate: PositiveFloat
    blend: Share = 0  # This share of the earlier weights is averaged back in, which undoes some overfitting.
    sources: list[Source] = Field(min_length=1)


class Member(Strict):
    name: str = Field(pattern=r"^[a-z0-9_-]+$")
    backbone: str  # A hub name or a local folder.
    multilingual: bool
    all_languages: bool = False  # Train an English-only backbone on other languages too, as the paper does.
    lora: Lora | None = None  # Without it, every weight is trained and stored.
    int8: bool = False  # On the CPU, run LoRA's frozen weights in 8 bits: about twice as fast.
    dropout: bool = True
    epochs: PositiveInt
    learning_rate: PositiveFloat
    warmup: Share = 0
    weight_decay: NonNegativeFloat = 0.01
    focal_gamma: NonNegativeFloat = 2
    batch_size: PositiveInt = 32
    batch_tokens: PositiveInt | None = None  # Batches of long rows are cut down to this many tokens.
    max_tokens: PositiveInt = 64
    sources: list[Source] = Field(min_length=1)
    then: list[Stage] = []  # noqa: RUF012

    @property
    def stages(self) -> list["Member"]:
        """The member as each stage trains it, in order."""
        own = ("epochs", "learning_rate", "sources")
        return [
            self.model_copy(update={"then": [], **{key: getattr(stage, key) for key in own}})
            for stage in (self, *self.then)
        ]

    @property
    def english_rows_only(self) -> bool:
        return not (self.multilingual or self.all_languages)


class Scout(Strict):
    bits: int = Field(18, ge=8, le=22)
    iterations: PositiveInt = 120
    l2: PositiveFloat = 0.08
    sources: list[Source] = Field(min_length=1)


class Recipe(Strict):
    kind: Literal["bundle"] = "bundle"
    name: str = Field(pattern=r"^[a-z0-9_-]+$")
    seed: NonNegativeInt = 42
    members: list[Member] = Field(min_length=2, max_length=2)
    scout: Scout
    statistics: str = "gametox"  # The source of the LIM's memory and word statistics.
    calibration: list[Source] = Field(min_length=1)  # Their set-aside rows fit calibration and thresholds.

    @model_validator(mode="after")
    def _reads_every_language(self) -> "Recipe":
        if not self.members[0].multilingual or self.members[0].name == self.members[1].name:
            raise ValueError("the first member must be multilingual, and the two must have different names")
        return self

    @property
    def source_names(self) -> list[str]:
        lists = [stage.sources for member in self.members for stage in member.stages]
        lists += self.scout.sources, self.calibration
        return sorted({source.name for sources in lists for source in sources} | {self.statistics})


def find_recipe(name: str) -> Path:
    """A recipe file, or the name of a shipped one."""
    for path in (Path(name), RECIPES / f"{name}.yml"):
        if path.is_file():
            return path
    shipped = ", ".join(sorted(path.stem for path in RECIPES.glob("*.yml")))
    raise ChatrefError(f"There is no recipe {name!r}. Give a YAML file, or one of: {shipped}.")
