import pytest

from chatref.engine.config import Config
from chatref.engine.errors import ChatrefError
from chatref.engine.labels import Label
from chatref.engine.policy import Ladder, Sanction, decide, first_action, load_ladder
from chatref.engine.verdict import Certainty, Flag, Verdict

LADDER = load_ladder(Config.load())


def verdict(label, certainty, **fields):
    return Verdict(Label(label), 0.9, {}, Certainty(certainty), "test", **fields)


@pytest.mark.parametrize(
    ("label", "certainty", "strikes", "step"),
    [
        ("non_toxic", "sure", 3, "none"),
        ("threat", "none", 3, "none"),
        ("insult", "unsure", 0, "none"),
        ("offensive", "sure", 5, "none"),
        ("hate", "unsure", 2, "review"),
        ("hate", "likely", 2, "review, delete"),
        ("hate", "sure", 0, "delete, warn"),
        ("hate", "sure", 1, "delete, timeout 1h"),
        ("hate", "sure", 9, "delete, timeout 24h"),
        ("threat", "likely", 2, "review, delete, page"),
        ("threat", "sure", 0, "delete, timeout 1h, page"),
        ("threat", "sure", 2, "delete, timeout 24h, page, ban"),
        ("extremism", "sure", 0, "delete, timeout 24h, page"),
    ],
)
def test_default_ladder(label, certainty, strikes, step):
    assert str(decide(verdict(label, certainty), LADDER, strikes).sanction) == step


def test_lite_never_punishes_or_gives_a_strike():
    decision = decide(verdict("extremism", "sure", profile="lite"), LADDER, strikes=4)
    assert (str(decision.sanction), decision.strike) == ("review, delete, page", False)
    assert not decide(verdict("insult", "sure", profile="lite"), LADDER).sanction


@pytest.mark.parametrize(
    ("judged", "action"),
    [
        (verdict("non_toxic", "none", flags=(Flag.SELF_HARM,)), "none"),
        (verdict("threat", "unsure"), "review"),
        (verdict("hate", "sure"), "delete"),
        (verdict("threat", "likely"), "delete"),
        (verdict("threat", "sure", flags=(Flag.SELF_HARM,)), "timeout"),
    ],
)
def test_first_action(judged, action):
    assert first_action(judged, LADDER) == action


def test_a_ladder_survives_being_stored_as_text():
    stored = LADDER.model_dump(mode="json")
    assert stored["hate"]["sure"][1] == "delete, timeout 1h"
    assert Ladder.model_validate(stored) == LADDER
    assert str(Sanction.model_validate("Timeout 7 days,DELETE")) == "delete, timeout 7d"


@pytest.mark.parametrize(
    ("rungs", "message"),
    [
        ({"sure": ["delete, mute"]}, r"ladder.hate.sure.0: .*a step is none"),
        ({"sure": ["timeout 29d"]}, "at most 28 days"),
        ({"sure": ["timeout"]}, "written like 10m"),
        ({"sure": []}, "ladder.hate.sure"),
        ({"unsure": "timeout 1h"}, r"ladder.hate.unsure: .*only lead to review"),
    ],
)
def test_a_bad_ladder_is_refused_with_its_key(rungs, message):
    with pytest.raises(ChatrefError, match=message):
        load_ladder(Config.load().override({"ladder": {"hate": rungs}}))
