"""How the last retraining round ended: what its process tells the bot, and what is shown afterwards."""

import logging
from datetime import datetime
from typing import Literal

from pydantic import ValidationError

from chatref.engine.config import Config
from chatref.engine.documents import Strict
from chatref.engine.errors import ChatrefError
from chatref.engine.registry import models_folder, replace_file

log = logging.getLogger(__name__)

_FILE = "last-round.json"


class Round(Strict):
    at: datetime
    ending: Literal["no labels", "skipped", "failed", "refused", "waiting", "promoted"]
    labels: tuple[str, ...] = ()  # Lines on which labels counted, and why others did not.
    result: tuple[str, ...]

    @property
    def lines(self) -> list[str]:
        return [*self.labels, *self.result]

    @classmethod
    def failure(cls, at: datetime, reason: str, labels: tuple[str, ...] = ()) -> "Round":
        result = ("Retraining failed, and the live model is untouched.", reason)
        return cls(at=at, ending="failed", labels=labels, result=result)


def record(config: Config, ended: Round) -> None:
    try:
        replace_file(models_folder(config) / _FILE, ended)
    except ChatrefError as error:
        log.warning("%s", error)  # The report must still go out when the disk is full.


def last_round(config: Config) -> Round | None:
    try:
        return Round.model_validate_json((models_folder(config) / _FILE).read_bytes())
    except (OSError, ValidationError):
        return None
