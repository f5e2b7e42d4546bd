"""One round, by hand or on schedule: train, promote what passes, and clear away what is no longer needed."""

import logging
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from chatref.bot.settings import RetrainingSettings
from chatref.bot.tasks import log_failure
from chatref.cli.retraining.material import Material, gather, keep
from chatref.engine import promotion, registry
from chatref.engine.bundle import read_manifest
from chatref.engine.config import Config
from chatref.engine.errors import ChatrefError
from chatref.engine.journal import Round
from chatref.training.fetch import default_folder
from chatref.training.retraining import Effort, missing_data, retrain, split
from chatref.training.retraining.pruning import prune

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    config: Config
    settings: RetrainingSettings
    now: datetime
    material: Material
    file: Path | None
    data: Path

    @classmethod
    def make(
        cls, config: Config, now: datetime, file: Path | None = None, data: Path | None = None
    ) -> "Plan":
        settings = config.section("retraining", RetrainingSettings)
        registry.roster(config)  # If it is damaged, better to hear now than after the training.
        return cls(config, settings, now, gather(config, now, file), file, data or default_folder(config))

    def obstacle(self, *, scheduled: bool) -> str:
        """Why nothing would be trained."""
        if not self.material.rows:
            return "There are no labels to learn from."
        if scheduled and self.material.new < self.settings.min_new_labels:
            return f"A scheduled round waits for {self.settings.min_new_labels:,} new labels."
        try:
            split(self.material.rows)
        except ChatrefError as error:
            return str(error)
        return ""

    def forecast(self) -> list[str]:
        if obstacle := self.obstacle(scheduled=False):
            return [f"Nothing would be trained. {obstacle}"]
        base, lessons = registry.base_bundle(self.config), split(self.material.rows)
        missing = missing_data(base, self.data)
        then = "go live" if self.settings.promotion == "automatic" else "wait for `chatref model approve`"
        lines = [
            f"The base data would first be downloaded to {self.data}." if missing else "",
            f"{read_manifest(base).version} would be trained on {len(lessons.train):,} labels and calibrated "
            f"on {len(lessons.calibration):,}.",
            f"It would be compared with {promotion.live_version(self.config)} on {len(lessons.held_out):,} "
            f"held-out texts, the base sets and the regression cases. If it passed, it would {then}.",
            self.obstacle(scheduled=True),
        ]
        return [line for line in lines if line]

    def run(self, *, scheduled: bool = False) -> Round:
        material = self.material
        if obstacle := self.obstacle(scheduled=scheduled):
            return Round(
                at=self.now,
                ending="skipped" if material.new or material.waiting else "no labels",
                labels=material.notes,
                result=(f"Nothing was trained. {obstacle}",),
            )
        try:
            return self._train()
        except ChatrefError as error:
            return Round.failure(self.now, str(error), material.notes)
        except Exception as error:  # torch and safetensors have errors of their own for a full disk.
            log_failure("Retraining", error)
            reason = f"{type(error).__name__}: check the free disk and memory. The log says where it arose."
            return Round.failure(self.now, reason, material.notes)
        finally:
            try:
                prune(self.config, self.settings.keep_bundles)
            except (ChatrefError, OSError) as error:
                log.warning("Old bundles were not removed: %s", error)

    def _train(self) -> Round:
        config, settings = self.config, self.settings
        report = retrain(self.material.rows, config, self.data, Effort(settings.epochs, settings.replay))
        ended, lines = partial(Round, at=self.now, labels=self.material.notes), report.lines()
        if report.passed and self.file:
            lines.append(f"Later rounds learn from {keep(config, self.file)} too, until you delete it.")
        # Before the promotion, so that no failure is reported for a model that went live.
        self.material.mark_tried(config)
        if not report.passed:
            return ended(ending="refused", result=(*lines, f"{report.live} stays live."))
        if settings.promotion == "approved":
            promotion.propose(config, report.candidate)
            advice = "It waits for the bot's owner: /chatref model action:approve, or chatref model approve."
            return ended(ending="waiting", result=(*lines, advice))
        promotion.promote(config, report.candidate)
        return ended(ending="promoted", result=(*lines, f"{report.candidate} is now live."))
