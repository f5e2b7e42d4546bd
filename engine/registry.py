"""Which bundle is live. Retrained bundles are folders in the data folder, and one small file names it."""

import logging
import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from pydantic import ValidationError

from chatref.engine.bundle import SHIPPED, Bundle
from chatref.engine.config import Config
from chatref.engine.documents import Strict
from chatref.engine.errors import ChatrefError
from chatref.engine.settings import EngineSettings

log = logging.getLogger(__name__)

LIVE = "live.json"


class Roster(Strict):
    promoted: tuple[str, ...] = ()  # And not rolled back, oldest first.
    waiting: str | None = None  # It passed the gate, and needs the operator's approval.


def base_bundle(config: Config) -> Path:
    """What runs until a retrained bundle is promoted, and what every retraining starts from."""
    return config.section("engine", EngineSettings).model or SHIPPED


def models_folder(config: Config) -> Path:
    return config.data_dir / "models"


def roster(config: Config) -> Roster:
    path = models_folder(config) / LIVE
    try:
        return Roster.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return Roster()
    except (OSError, ValidationError) as error:
        raise ChatrefError(f"{path} cannot be read. Restore it, or delete it to start afresh.") from error


def set_promotions(config: Config, versions: list[str], waiting: str | None = None) -> None:
    replace_file(models_folder(config) / LIVE, Roster(promoted=tuple(versions), waiting=waiting))


def replace_file(path: Path, document: Strict) -> None:
    """Atomic: a crash or a full disk leaves what was there."""
    partial = path.with_suffix(f".{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("w", encoding="utf-8") as file:
            file.write(document.model_dump_json())
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise ChatrefError(f"{path} was left as it was: {error.strerror}") from error


def live_bundle(config: Config) -> Path:
    """The last promoted bundle that is whole."""
    try:
        promoted = roster(config).promoted
    except ChatrefError as error:
        _say_once(f"Using the base bundle, because {error}")
        promoted = ()
    for version in reversed(promoted):
        folder = models_folder(config) / version
        if not (fault := damage(folder)):
            return folder
        _say_once(f"Using the bundle before {version}, which is damaged: {fault}")
    return base_bundle(config)


def damage(folder: Path) -> str:
    """Why a bundle does not load, if it does not. It is read again only when its files have changed."""
    try:
        stats = {path.name: path.stat() for path in folder.iterdir()}
        return _damage(folder, frozenset((name, s.st_size, s.st_ctime_ns) for name, s in stats.items()))
    except OSError as error:
        return f"{error.filename}: {error.strerror}"


@lru_cache(maxsize=32)
def _damage(folder: Path, stamps: object) -> str:
    try:
        Bundle.load(folder)
    except ChatrefError as error:
        return str(error)
    return ""


@lru_cache(maxsize=32)
def _say_once(warning: str) -> None:
    log.warning(warning)
