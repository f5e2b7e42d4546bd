"""Fit the pools, thresholds and early exits on rows set aside from training, with the models that really run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import optimize

from chatref.engine.bundle import Bundle
from chatref.engine.calibration import Calibration, Pool, Route, Thresholds, brevity, log_softmax
from chatref.engine.core import Engine
from chatref.engine.ensemble import Ensemble, Member, Score
from chatref.engine.labels import LABELS, OUTPUTS, SEVERE, Label
from chatref.engine.request import Request
from chatref.engine.settings import EngineSettings
from chatref.engine.verdict import Certainty, Profile, Verdict
from chatref.training.evaluation.outcomes import in_chunks, judge_rows
from chatref.training.rows import DISTRESS, HARMLESS, Row
from chatref.training.targets import targets

SURE_PRECISION = 0.9
# However clean a class's few rows look. For `lite` it is at least SURE_PRECISION. Nearly all of Extremism's
# rows are model-written, in training and set aside alike, which flatters it.
_LEAST_TO_DELETE = {Label.HATE: 0.8, Label.THREAT: 0.8, Label.EXTREMISM: 0.95}
_LEAST_EVIDENCE = 10  # Rows above a threshold, without which its precision says nothing.
_GRID = [*np.arange(0.2, 0.95, 0.01).round(2).tolist(), *np.arange(0.95, 0.9999, 0.002).round(3).tolist()]
_EXITS = (0.002, 0.003, 0.005, 0.0075, 0.01, 0.015, 0.02, 0.03, 0.04, 0.06, 0.08)
_CATCHES_LOST = 0.002  # What each early exit may cost, as a share of the correct severe catches.
_THREAT_FACTOR = 0.75  # A missed threat costs most, so in `full` it needs less evidence for review.
# Real chat holds far fewer severe messages than the rows set aside, so precision there is lower. The classes
# whose first step is a timeout leave a margin for that.
_LEAST_SURE = {Label.HATE: SURE_PRECISION, Label.THREAT: 0.95, Label.EXTREMISM: 0.95}
# Of each kind of row that is not severe, the share that may be sent to review, and the share that each class
# may punish. They are tighter than the project's goals, because a threshold fitted to a sample does a little
# worse on new text.
_REVIEW_LIMITS = {"game chat": 0.004, "calm": 0.01, "near miss": 0.1}
_PUNISHMENT_LIMITS = {"game chat": 0.00025, "calm": 0.0007, "near miss": 0.003, "other": 0.025}


def calibrate(
    bundle: Bundle,
    members: Sequence[Member],
    settings: EngineSettings,
    rows: Sequence[Row],
    base: Calibration | None = None,
) -> tuple[Calibration, list[Score]]:
    """The calibration, and each row's score under it.

    The review threshold stays at or below that of the `base` that a model was retrained from: a few rows at
    a limit would otherwise raise it, and cost catches.
    """
    fitted = Calibration(scout_exit=_EXITS[0], first_exit=0)

    def scores(using: Sequence[Member], calibration: Calibration) -> list[Score]:
        engine = Engine(replace(bundle, calibration=calibration), using, settings)
        return in_chunks([Request(row.raw) for row in rows], engine.pipeline.score, "Calibrating")

    def engine(using: Sequence[Member], thresholds: Thresholds) -> Engine:
        both = {"full": thresholds, "lite": thresholds}
        return Engine(
            replace(bundle, calibration=fitted.model_copy(update={"thresholds": both})), using, settings
        )

    pools = fitted.pools | {"scout": _fit_pool("scout", rows, scores([], fitted), fitted)}
    fitted = fitted.model_copy(update={"pools": pools})
    asked = scores(members, fitted)
    routes: tuple[Route, ...] = ("first", "foreign", "both")
    pools = pools | {route: _fit_pool(route, rows, asked, fitted) for route in routes}
    fitted = fitted.model_copy(update={"pools": pools})

    thresholds = {}
    full = scores(members, fitted)
    profiles: dict[Profile, tuple[Sequence[Member], list[Score]]] = {
        "lite": ([], scores([], fitted)),
        "full": (members, full),
    }
    for profile, (using, found) in profiles.items():
        factor = _THREAT_FACTOR if using else 1
        review = _lowest(rows, np.array([_evidence(s, factor) for s in found]), _REVIEW_LIMITS) or _GRID[-1]
        review = min(review, base.thresholds[profile].review) if base else review
        # With the gates open, what stays unsure was capped by a rule, and can never be punished.
        loose = Thresholds(
            review=review,
            delete=dict.fromkeys(SEVERE, review),
            self_harm=_self_harm(rows, found),
            threat_factor=factor,
        )
        thresholds[profile] = _punishing(
            loose, rows, judge_rows(engine(using, loose), rows), sure=bool(using)
        )
    fitted = fitted.model_copy(update={"thresholds": thresholds})
    exits = _fit_exits(rows, full, fitted, bundle, members)
    return fitted.model_copy(update=exits), full


def _fit_pool(route: Route, rows: Sequence[Row], scores: Sequence[Score], prior: Calibration) -> Pool:
    start = np.array([*prior.pools[route].weights, *[0.0] * 2 * OUTPUTS])
    models = len(start) - 2 * OUTPUTS
    takes = {"scout": ("scout",), "first": ("first", "both"), "foreign": ("foreign",), "both": ("both",)}[
        route
    ]
    chosen = [
        (row, score) for row, score in zip(rows, scores, strict=True) if score.route in takes and score.text
    ]
    if not chosen:
        return prior.pools[route]
    logits = np.array([log_softmax(np.array(score.logits[:models])) for _, score in chosen])
    wanted = targets([row for row, _ in chosen])

    extras = np.array([(1.0, brevity(score.text)) for _, score in chosen])

    def objective(values: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        pooled = np.einsum("m,rmo->ro", values[:models], logits) + extras @ values[models:].reshape(2, -1)
        loss, slope = wanted.log_loss(pooled)
        gradient = np.concatenate([np.einsum("ro,rmo->m", slope, logits), (extras.T @ slope).ravel()])
        return loss + np.square(values - start).sum(), gradient + 2 * (values - start)

    bounds = [(0.0, None)] * models + [(None, None)] * 2 * OUTPUTS
    values = optimize.minimize(objective, start, jac=True, bounds=bounds).x.round(4).tolist()
    return Pool(weights=values[:models], bias=values[models:-OUTPUTS], brief_bias=values[-OUTPUTS:])


def _kind(row: Row) -> str:
    if row.severe is not False:
        return ""
    if row.source in ("gametox", "diplomacy") and row.allowed == HARMLESS:
        return "game chat"
    return {"goemotions": "calm", "written": "near miss"}.get(row.source, "other")


def _evidence(score: Score, threat_factor: float) -> float:
    """The severity, on the scale of the review threshold."""
    return score.severity / (threat_factor if score.likeliest_severe is Label.THREAT else 1)


def _lowest(
    rows: Sequence[Row],
    severities: NDArray[np.float64],
    limits: Mapping[str, float],
    *,
    precise: bool = False,
) -> float | None:
    """The lowest threshold within the limits. A `precise` one must also show SURE_PRECISION."""
    kinds = np.array([_kind(row) for row in rows])
    severe = np.array([row.severe is True for row in rows])
    for threshold in _GRID:
        over = severities >= threshold
        within = all(
            over[kinds == kind].sum() <= limit * (kinds == kind).sum() for kind, limit in limits.items()
        )
        if within and (not precise or _precise(severe[over & (severe | (kinds != ""))])):
            return float(threshold)
    return None


def _precise(right: NDArray[np.bool_]) -> bool:
    return len(right) >= _LEAST_EVIDENCE and bool(right.mean() >= SURE_PRECISION)


def _punishing(
    loose: Thresholds, rows: Sequence[Row], verdicts: Sequence[Verdict], *, sure: bool
) -> Thresholds:
    severities = np.array(
        [sum(map(v.probabilities.__getitem__, SEVERE)) * (v.certainty is Certainty.LIKELY) for v in verdicts]
    )
    labels = np.array([verdict.label for verdict in verdicts])
    delete, per_class = {}, {}
    for label in SEVERE:
        if lowest := _lowest(rows, severities * (labels == label), _PUNISHMENT_LIMITS, precise=True):
            delete[label] = max(lowest, loose.review, _LEAST_TO_DELETE[label], 0 if sure else SURE_PRECISION)
    for label in delete if sure else ():
        punished = [
            (verdict.confidence, bool(row.severe) and LABELS.index(label) in row.allowed)
            for row, verdict, severity in zip(rows, verdicts, severities, strict=True)
            if severity >= delete[label] and verdict.label is label and row.severe is not None
        ]
        for threshold in (value for value in _GRID if value >= _LEAST_SURE[label]):
            if _precise(np.array([right for share, right in punished if share >= threshold])):
                per_class[label] = threshold
                break
    return loose.model_copy(update={"delete": delete, "sure": per_class})


def _self_harm(rows: Sequence[Row], scores: Sequence[Score]) -> float:
    """The lowest threshold, from one half, that flags at most 1 in 2,000 other rows."""
    others = sorted(
        score.distress for row, score in zip(rows, scores, strict=True) if row.allowed != DISTRESS
    )
    return round(max(0.5, others[-1 - len(others) // 2000] + 0.001), 3)


def _fit_exits(
    rows: Sequence[Row],
    scores: Sequence[Score],
    fitted: Calibration,
    bundle: Bundle,
    members: Sequence[Member],
) -> dict[str, float]:
    """The earliest exits that lose next to none of the correct catches."""
    full = fitted.thresholds["full"]
    caught = [
        s
        for row, s in zip(rows, scores, strict=True)
        if row.severe and _evidence(s, full.threat_factor) >= full.review
    ]
    exits = {}
    for name, route, models in (("scout_exit", "scout", 1), ("first_exit", "first", 2)):
        pool = fitted.pools["scout" if route == "scout" else "first"]
        early = [
            replace(s, outputs=pool(s.logits[:models], brevity(s.text)).tolist())
            for s in caught
            if len(s.logits) > models
        ]
        for value in _EXITS:
            ensemble = Ensemble(bundle.scout, members, fitted.model_copy(update={name: value}))
            stops = ensemble.cleared if route == "scout" else ensemble.settled
            if value == _EXITS[0] or sum(map(stops, early)) <= _CATCHES_LOST * len(caught):
                exits[name] = value
    return exits
