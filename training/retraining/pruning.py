"""Giving back the disk that old and refused bundles, and the ONNX models built from them, take."""

import shutil
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import ValidationError

from chatref.engine import promotion
from chatref.engine.config import Config
from chatref.engine.core import Engine
from chatref.engine.documents import Strict
from chatref.engine.members.onnx_runtime import OnnxRuntime, ensure_built
from chatref.engine.registry import models_folder, replace_file
from chatref.engine.rounds import REPORT

LOCK = "retraining.lock"
_BUILDS = "builds.json"


class _Builds(Strict):
    """Each candidate's folders in built/. Those of other bundles are never removed here."""

    folders: dict[str, list[str]]


def note_builds(config: Config, candidate: Engine) -> None:
    names = [
        ensure_built(candidate.bundle, member.spec, config.data_dir / "built").name
        for member in candidate.members
        if isinstance(member.runtime, OnnxRuntime)
    ]
    path = models_folder(config) / _BUILDS
    replace_file(path, _Builds(folders=_read(path) | {candidate.version: names}))


def prune(config: Config, keep: int) -> None:
    """Keep the last `keep` promoted bundles and the one that waits. Beside a running round, do nothing."""
    models = models_folder(config)
    with suppress(Timeout), FileLock(models / LOCK, blocking=False):
        wanted = promotion.retire(config, keep)
        for report in list(models.glob(f"*/{REPORT}")):
            if report.parent.name not in wanted:
                shutil.rmtree(report.parent)
        builds = _read(models / _BUILDS)
        kept = {version: names for version, names in builds.items() if version in wanted}
        for name in set().union(*builds.values()).difference(*kept.values()):
            shutil.rmtree(config.data_dir / "built" / name, ignore_errors=True)
        if kept != builds:
            replace_file(models / _BUILDS, _Builds(folders=kept))


def _read(path: Path) -> dict[str, list[str]]:
    try:
        return _Builds.model_validate_json(path.read_bytes()).folders
    except (OSError, ValidationError):
        return {}
