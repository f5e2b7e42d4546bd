"""One round of learning from moderators' labels: build a candidate, and compare it with the live model."""

import logging
import shutil
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from chatref.engine.config import Config
from chatref.engine.core import Engine
from chatref.engine.errors import ChatrefError
from chatref.engine.policy import load_ladder
from chatref.engine.registry import base_bundle, models_folder
from chatref.engine.rounds import REPORT, Report
from chatref.training import corpora
from chatref.training.build import recipe_of
from chatref.training.fetch import fetch
from chatref.training.retraining.candidate import Effort, build_candidate
from chatref.training.retraining.gate import compare
from chatref.training.retraining.lessons import Lessons, split
from chatref.training.retraining.pruning import LOCK, note_builds
from chatref.training.rows import Row

__all__ = ["Effort", "Lessons", "missing_data", "retrain", "split"]

log = logging.getLogger(__name__)

_UNFINISHED = ".unfinished"


def retrain(
    labels: Sequence[Row], config: Config, data: Path, effort: Effort, *, live: Engine | None = None
) -> Report:
    """A candidate that passes is kept beside the other bundles. Nothing here changes which one is live."""
    lessons = split(labels)
    base = base_bundle(config)
    models = models_folder(config)
    work = models / "candidate.partial"
    try:
        _ensure_base_data(base, data)
        models.mkdir(parents=True, exist_ok=True)
        with FileLock(models / LOCK, blocking=False):
            shutil.rmtree(work, ignore_errors=True)
            work.mkdir()
            try:
                candidate = build_candidate(base, lessons, data, work, config, effort)
                note_builds(config, candidate)
                live = live or Engine.load(profile="full", config=config)
                report = compare(live, candidate, lessons, data, load_ladder(config))
                if report.passed:
                    (work / REPORT).write_text(report.model_dump_json(indent=2))
                    # The same labels give the same version, and an earlier copy has an outdated report.
                    shutil.rmtree(models / report.candidate, ignore_errors=True)
                    work.rename(models / report.candidate)
            finally:
                shutil.rmtree(work, ignore_errors=True)
    except Timeout as error:
        raise ChatrefError("Another retraining is running. Wait for it to finish.") from error
    except OSError as error:
        raise ChatrefError(f"Retraining stopped: {error}") from error
    return report


def missing_data(base: Path, data: Path) -> bool:
    """A download that broke off leaves folders that look whole, so it leaves a mark too."""
    return (data / _UNFINISHED).exists() or not all(
        corpora.present(name, data) for name in recipe_of(base).source_names
    )


def _ensure_base_data(base: Path, data: Path) -> None:
    """Without replay of the base data the models would forget, so no data means no training."""
    if missing_data(base, data):
        log.info("Downloading the base data, once")
        data.mkdir(parents=True, exist_ok=True)
        (data / _UNFINISHED).touch()
        try:
            fetch(data, corpora.folders([*recipe_of(base).source_names, *corpora.EVALUATED]))
        except ChatrefError as error:
            raise ChatrefError(f"Nothing was trained, because the base data is missing: {error}") from error
        (data / _UNFINISHED).unlink(missing_ok=True)
