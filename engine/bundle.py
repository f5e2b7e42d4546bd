"""A model bundle: one folder of weights, statistics and calibration, described by its manifest."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field

from chatref.engine.calibration import Calibration
from chatref.engine.documents import PACKAGE_ROOT, Strict, validate
from chatref.engine.errors import ChatrefError
from chatref.engine.scout import Scout
from chatref.engine.statistics import Statistics

FORMAT_VERSION = 1
SHIPPED = PACKAGE_ROOT / "models" / "default"
MANIFEST = "manifest.json"
SCOUT = "scout.safetensors"
STATISTICS = "statistics.json"
CALIBRATION = "calibration.json"


class MemberSpec(Strict):
    name: str = Field(pattern=r"^[a-z0-9_-]+$")
    backbone: str
    multilingual: bool
    lora_scale: float = 0

    @property
    def file(self) -> str:
        return f"{self.name}.safetensors"


class Manifest(Strict):
    format_version: int
    version: str
    members: tuple[MemberSpec, MemberSpec]  # The first is multilingual, and is asked first.
    sources: tuple[str, ...]
    recipe: dict[str, Any]
    scores: dict[str, float]  # On the rows set aside for calibration.
    checksums: dict[str, str]


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest
    scout: Scout
    statistics: Statistics
    calibration: Calibration

    @classmethod
    def load(cls, folder: Path) -> "Bundle":
        manifest = read_manifest(folder)
        for name, expected in manifest.checksums.items():
            if not (folder / name).is_file() or checksum(folder / name) != expected:
                raise ChatrefError(f"{folder / name} is missing or damaged: it does not match the manifest.")
        return cls(
            folder,
            manifest,
            Scout.load(folder / SCOUT),
            Statistics.load(folder / STATISTICS),
            validate(Calibration, _read_json(folder / CALIBRATION), folder / CALIBRATION),
        )


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise ChatrefError(f"{folder} is not a model bundle: it has no {MANIFEST}.")
    document = validate(dict[str, Any], _read_json(path), path)
    if document.get("format_version") != FORMAT_VERSION:
        raise ChatrefError(
            f"{path} has format version {document.get('format_version')}, and this Chatref reads "
            f"version {FORMAT_VERSION}. Upgrade Chatref."
        )
    return validate(Manifest, document, path)


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise ChatrefError(f"{path}: cannot be read: {error}") from error
