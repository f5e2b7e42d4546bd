"""Hold a retrained model's wrongful punishments to those of the model that it was trained from."""

from dataclasses import replace

from chatref.engine.calibration import Calibration
from chatref.engine.core import Engine
from chatref.engine.policy import Ladder
from chatref.training.evaluation.outcomes import Outcomes

_FLOORS = [percent / 100 for percent in range(80, 96)]


def restrained(engine: Engine, judged: Outcomes, ladder: Ladder, share: float) -> Calibration:
    """The engine's calibration, with `full`'s lowest thresholds for deletion raised until at most this share
    of the judged rows that are not severe is punished. What it no longer punishes goes to review.
    """
    calibration = engine.bundle.calibration
    wronged = [
        row for row, wrong in zip(judged.rows, judged.punished & judged.innocent, strict=True) if wrong
    ]
    most, count = round(share * int(judged.innocent.sum())), len(wronged)
    for floor in _FLOORS:
        if count <= most:
            break
        full = calibration.thresholds["full"]
        delete = {label: max(threshold, floor) for label, threshold in full.delete.items()}
        thresholds = calibration.thresholds | {"full": full.model_copy(update={"delete": delete})}
        calibration = calibration.model_copy(update={"thresholds": thresholds})
        stricter = Engine(replace(engine.bundle, calibration=calibration), engine.members, engine.settings)
        count = int(Outcomes.of(stricter, wronged, ladder).punished.sum())
    return calibration
