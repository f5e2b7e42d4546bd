"""What a round teaches, what it replays, and what its gate refuses."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch

from chatref import Engine, Label, Request
from chatref.engine.bundle import SHIPPED, Bundle
from chatref.engine.calibration import Calibration, Pool, Thresholds
from chatref.engine.config import Config
from chatref.engine.ensemble import Member
from chatref.engine.policy import load_ladder
from chatref.training import counting
from chatref.training.evaluation.outcomes import Outcomes
from chatref.training.loss import focal_loss
from chatref.training.restraint import restrained
from chatref.training.retraining import Lessons, gate
from chatref.training.retraining.replay import Replay, answered
from chatref.training.retraining.reports import weighed
from chatref.training.rows import DISTRESS, HARMLESS, NOT_SEVERE, Row, allow
from tests.support.judge import SpeltOut

HATE, THREAT = allow(Label.HATE), allow(Label.THREAT)


def weights(labels, everyday=()):
    judged = Outcomes.of(SpeltOut(), labels, load_ladder(Config.load()))
    return [row.weight for row in weighed(judged, [Row(text, HARMLESS) for text in everyday])]


def no_opinion(texts):
    return np.zeros((len(texts), 7), np.float32)


def test_a_reported_miss_weighs_less_than_a_decided_flag():
    assert weights([Row("hate", HATE), Row("hate it", HARMLESS), Row("veiled", HATE)]) == [1, 1, 0.1]


def test_misses_weigh_in_full_among_enough_harmless_labels():
    assert weights([Row("veiled", HATE), *[Row("gg", HARMLESS)] * 5]) == [1] * 6


def test_misses_that_share_an_unusual_word_weigh_in_full():
    labels = [Row(f"{word} {end}", HATE) for word in ("snarfle", "server") for end in ("a", "b", "c")]
    assert weights(labels, ["nice server"] * 3) == [1] * 3 + [0.1] * 3


def test_moderators_labels_make_no_everyday_word_a_sign_of_abuse():
    decided = [Row(f"server snarfle {n}", HATE) for n in range(5)]
    words = counting.count([], decided, everyday=[Row("nice server", NOT_SEVERE)]).words
    assert words == {"snarfle": [0, 0, 0, 5, 0, 0]}


def test_a_replayed_row_pulls_only_when_the_model_has_drifted():
    answer = np.array([[2, 0, -1, 1, 0, 0, -3]], np.float32)
    rows = answered([Row("gg", THREAT)], lambda texts: answer)

    def pull(logits):
        logits = torch.tensor(logits, requires_grad=True)
        focal_loss(logits, rows, 0).backward()
        return logits.grad

    assert pull(answer).abs().max() < 1e-6
    assert pull(answer + np.eye(7, dtype=np.float32)[3])[0, 3] > 0.1


@pytest.fixture(scope="module")
def scout():
    return Bundle.load(SHIPPED).scout


def test_rare_classes_are_replayed_beyond_their_share(scout):
    sizes = {HARMLESS: 5000, HATE: 5000, THREAT: 100, DISTRESS: 100}
    rows = [Row(f"line {n}", allowed) for allowed, size in sizes.items() for n in range(size)]
    drawn = Replay(rows, scout, 0).draw(600, no_opinion)
    own = Counter(row.allowed for row in drawn if not row.votes)
    assert (len(drawn), own[HARMLESS]) == (600, 0)
    assert min(own[THREAT], own[DISTRESS]) > 0.05 * own.total()


def test_an_english_member_replays_no_other_language(scout):
    english, russian = "where is the rest of our team", "где вся остальная команда"
    replay = Replay([Row(english, HARMLESS), Row(russian, HATE)], scout, 0)
    assert {row.text for row in replay.draw(20, no_opinion, english=True)} == {english}
    assert len({row.text for row in replay.draw(20, no_opinion)}) == 2


def test_the_gate_refuses_one_more_missed_severe_label(tiny_data, monkeypatch):
    class Excusing(SpeltOut):
        def judge(self, requests):
            return super().judge([Request("" if "excused" in r.text else r.text) for r in requests])

    monkeypatch.setattr(gate, "case_results", lambda engine, ladder: np.array([True]))
    held_out = [Row(f"excused hate {n}", HARMLESS if n else HATE) for n in range(9)]
    lessons, ladder = Lessons([], [], held_out), load_ladder(Config.load())
    report = gate.compare(SpeltOut(), Excusing(), lessons, tiny_data, ladder)
    assert [check.name for check in report.checks if not check.passed] == ["new labels: severe missed"]


@pytest.mark.parametrize(("share", "wronged"), [(1, 2), (0.5, 1)])
def test_deletion_is_restrained_to_the_bases_share_of_wrongful_punishments(share, wronged):
    bundle, ladder = Bundle.load(SHIPPED), load_ladder(Config.load())
    severities = {"the first line": 0.99, "the second line": 0.86}

    class Scripted:
        def logits(self, texts):
            return np.log([[1 - severities[t], 1e-9, 1e-9, severities[t], 1e-9, 1e-9, 1e-9] for t in texts])

    def engine(calibration):
        members = [Member(spec, Scripted(), 0) for spec in bundle.manifest.members]
        return Engine(replace(bundle, calibration=calibration), members, Engine.load(profile="lite").settings)

    pools = {"first": Pool(weights=(0, 1)), "both": Pool(weights=(0, 1, 0))}
    full = Thresholds(delete={Label.HATE: 0.8})
    loose = engine(Calibration(pools=Calibration().pools | pools, thresholds={"full": full}, scout_exit=0))
    rows = [Row(text, HARMLESS) for text in severities]
    now = Outcomes.of(
        engine(restrained(loose, Outcomes.of(loose, rows, ladder), ladder, share)), rows, ladder
    )
    assert (now.punished.sum(), now.caught.sum()) == (wronged, 2)
