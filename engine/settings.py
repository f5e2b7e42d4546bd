"""The `engine` section of config.yml."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from chatref.engine.documents import Strict
from chatref.engine.verdict import Profile

Share = Annotated[float, Field(ge=0, le=1)]
RuleSet = Literal["default", "paper"]


class LimSettings(Strict):
    rules: RuleSet
    memory_min_count: PositiveInt
    memory_majority: Share
    unigram_precision: Share
    unigram_min_support: PositiveInt
    unigram_min_ratio: PositiveFloat
    profanity_precision: Share


class EngineSettings(Strict):
    profile: Profile
    model: Path | None
    device: Literal["auto", "cpu", "cuda", "mps"]
    runtime: Literal["auto", "onnx", "torch"]
    threads: NonNegativeInt
    cache_size: NonNegativeInt
    lexicons: Path | None
    url: str | None
    url_timeout: PositiveFloat
    lim: LimSettings
