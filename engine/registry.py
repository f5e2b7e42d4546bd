"""Which bundle is live. Retrained bundles are folders in the data folder, and one small file names it."""

import json
import os
from pathlib import Path

from chatref.engine.bundle import SHIPPED
from chatref.engine.config import Config
from chatref.engine.settings import EngineSettings


def base_bundle(config: Config) -> Path:
    """What runs until a retrained bundle is promoted, and what every retraining starts from."""
    return config.section("engine", EngineSettings).model or SHIPPED


def models_folder(config: Config) -> Path:
    return config.data_dir / "models"


def promotions(config: Config) -> list[str]:
    """The versions that were promoted and not rolled back, oldest first. The last is live."""
    try:
        versions: list[str] = json.loads((models_folder(config) / "live.json").read_bytes())["promoted"]
    except FileNotFoundError:
        return []
    return versions


def set_promotions(config: Config, versions: list[str]) -> None:
    """Atomic: a crash or a full disk leaves the earlier list."""
    models_folder(config).mkdir(parents=True, exist_ok=True)
    partial = models_folder(config) / f"live.{os.getpid()}.partial"
    with partial.open("w") as file:
        json.dump({"promoted": versions}, file)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(partial.with_name("live.json"))


def live_bundle(config: Config) -> Path:
    versions = promotions(config)
    return models_folder(config) / versions[-1] if versions else base_bundle(config)
