"""The real pipeline and lexicons over models that answer from a table."""

from dataclasses import replace

import numpy as np

from chatref import Engine, Label
from chatref.engine.bundle import SHIPPED, Bundle, MemberSpec
from chatref.engine.calibration import Calibration, Pool, Thresholds
from chatref.engine.config import Config
from chatref.engine.ensemble import Member
from chatref.engine.labels import LABELS, OUTPUTS
from chatref.engine.scout import Scout
from chatref.engine.settings import EngineSettings
from chatref.engine.statistics import Statistics


class Table:
    """The first entry whose key is in the text gives {label: probability}; the rest goes to non_toxic."""

    def __init__(self, answers):
        self.answers = answers
        self.asked = []

    def logits(self, texts):
        self.asked += texts
        rows = np.full((len(texts), OUTPUTS), 1e-5, np.float32)
        for row, text in zip(rows, texts, strict=True):
            answer = next((answer for key, answer in self.answers.items() if key in text), {})
            for label, share in ({"non_toxic": 1 - sum(answer.values()) + 1e-5} | answer).items():
                row[len(LABELS) if label == "self_harm" else LABELS.index(Label(label))] = share
        return np.log(rows)


def engine_with(
    first,
    second=None,
    *,
    rules="default",
    statistics=None,
    scout_says=0.0,
    foreign=False,
    threat_factor=1,
    **fitted,
):
    """`scout_says` is the scout's logit for non_toxic on any text; at 0 it clears nothing."""
    thresholds = Thresholds(
        review=0.4,
        delete=dict.fromkeys(LABELS[3:], 0.8),
        sure=dict.fromkeys(LABELS[3:], 0.9),
        threat_factor=threat_factor,
    )
    pools = {
        "scout": Pool(weights=(1,)),
        "first": Pool(weights=(0, 1)),
        "foreign": Pool(weights=(0, 1)),
        "both": Pool(weights=(0, 0.5, 0.5)),
    }
    bias = np.array([scout_says, *[0] * (OUTPUTS - 1), 1 if foreign else -1], np.float32)
    bundle = replace(
        Bundle.load(SHIPPED),
        scout=Scout(np.zeros((8, OUTPUTS + 1)), bias),
        statistics=replace(Statistics([900, 50, 20, 10, 10, 10], {}, {}, {}), **statistics or {}),
        calibration=Calibration(pools=pools, thresholds={"full": thresholds, "lite": thresholds}, **fitted),
    )
    members = [
        Member(MemberSpec(name=name, backbone=name, multilingual=name == "first"), Table(answers), 100)
        for name, answers in (("first", first), ("second", first if second is None else second))
    ]
    config = Config.load().override({"engine": {"lim": {"rules": rules}}})
    return Engine(bundle, members, config.section("engine", EngineSettings))


def step(verdict, rule):
    return next(step for step in verdict.trace if step.rule == rule)
