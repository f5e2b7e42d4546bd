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
from chatref.training.rows import Row

__all__ = ["Effort", "Lessons", "retrain", "split"]

log = logging.getLogger(__name__)


def retrain(
    labels: Sequence[Row], config: Config, data: Path, effort: Effort, *, live: Engine | None = None
) -> Report:
    """A candidate that passes is kept beside the other bundles. Nothing here changes which one is live."""
    lessons = split(labels)
    base = base_bundle(config)
    _ensure_base_data(base, data)
    models = models_folder(config)
    work = models / "candidate.partial"
    try:
        models.mkdir(parents=True, exist_ok=True)
        with FileLock(models / "retraining.lock", blocking=False):
            shutil.rmtree(work, ignore_errors=True)
            work.mkdir()
            try:
                candidate = build_candidate(base, lessons, data, work, config, effort)
                live = live or Engine.load(profile="full", config=config)
                report = compare(live, candidate, lessons, data, load_ladder(config))
                if report.passed and not (models / report.candidate).exists():
                    (work / REPORT).write_text(report.model_dump_json(indent=2))
                    work.rename(models / report.candidate)
            finally:
                shutil.rmtree(work, ignore_errors=True)
    except Timeout as error:
        raise ChatrefError("Another retraining is running. Wait for it to finish.") from error
    except OSError as error:
        raise ChatrefError(f"Retraining stopped, and the live model is untouched: {error}") from error
    return report


def _ensure_base_data(base: Path, data: Path) -> None:
    """Without replay of the base data the models would forget, so no data means no training."""
    names = recipe_of(base).source_names
    if missing := [name for name in names if not corpora.present(name, data)]:
        log.info("Downloading the base data, once")
        try:
            fetch(data, corpora.folders([*missing, *corpora.EVALUATED]))
        except ChatrefError as error:
            raise ChatrefError(f"Nothing was trained, because the base data is missing: {error}") from error
