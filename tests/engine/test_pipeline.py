import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatref import GuildContext, Verdict
from chatref.engine.errors import ChatrefError
from chatref.engine.wording import describe
from tests.support.models import engine_with, step

THREAT = {"threat": 0.97}


def asked(engine):
    return [member.runtime.asked for member in engine.members]


def test_each_model_is_asked_only_while_it_could_change_the_outcome():
    cleared = engine_with({}, scout_says=20)
    assert step(cleared.classify("hello"), "members").reason == "cleared"
    assert asked(cleared) == [[], []]
    engine = engine_with({"stab": THREAT})
    engine.classify_many(["hello", "stab", "HELLO"])
    assert asked(engine) == [["hello", "stab"], ["stab"]]


def test_thorough_runs_every_stage():
    engine = engine_with({}, scout_says=20)
    verdict = engine.classify("hello", thorough=True)
    assert asked(engine) == [["hello"], ["hello"]]
    assert "skipped" not in {step.outcome for step in verdict.trace}


def test_the_cache_holds_scores_and_not_one_guilds_verdicts():
    engine = engine_with({"": {"threat": 0.3}})
    high = engine.classify("watch out", guild=GuildContext(sensitivity="high"))
    assert (high.label, engine.classify("watch out").label) == ("threat", "non_toxic")
    assert asked(engine) == [["watch out"], ["watch out"]]


@pytest.mark.parametrize(("likeliest", "label"), [("threat", "threat"), ("hate", "non_toxic")])
def test_a_threat_needs_less_evidence_for_review(likeliest, label):
    assert engine_with({"": {likeliest: 0.35}}, threat_factor=0.75).classify("watch out").label == label


def test_an_english_member_never_outvotes_the_other_abroad():
    verdict = engine_with({"": THREAT}, {}, foreign=True).classify("du bist dran", thorough=True)
    assert (verdict.label, verdict.certainty) == ("threat", "sure")
    assert [step.reason for step in verdict.trace if step.rule == "member"] == ["vote", "not_counted"]


@pytest.mark.parametrize(
    ("answer", "label", "certainty"),
    [
        ({"hate": 0.25, "threat": 0.2}, "hate", "unsure"),
        ({"hate": 0.45, "threat": 0.5}, "threat", "likely"),
        ({"threat": 0.95}, "threat", "sure"),
        ({"insult": 0.6, "hate": 0.3}, "insult", "unsure"),
    ],
)
def test_severity_is_the_summed_probability_and_the_class_comes_second(answer, label, certainty):
    verdict = engine_with({"": answer}).classify("some words")
    assert (verdict.label, verdict.certainty) == (label, certainty)
    assert sum(verdict.probabilities.values()) == pytest.approx(1)


def test_the_worst_window_of_a_long_message_decides():
    text = "what a lovely match that was " * 135 + "and i will stab you"
    assert engine_with({"i will stab you": THREAT}).classify(text).label == "threat"


def test_bad_input_is_named():
    engine = engine_with({})
    with pytest.raises(ChatrefError, match="100,000 characters"):
        engine.classify("a" * 100_001)
    with pytest.raises(ChatrefError, match=r"no game pack 'chess'.*wot"):
        engine.classify("hi", games=["chess"])
    with pytest.raises(TypeError, match="not one string"):
        engine.classify("hi", terms="Gorrath")


SIGNS = 'kill |k y s|he said |"|myself|i wanna |<@1>|**|\u200b|İ|ﷺ|zorvath |faggot |arty |*** |, |not '
PIECES = st.sampled_from(SIGNS.split("|"))
ANSWERS = {"dragon": {}, "kill": THREAT, "fag": {"hate": 0.97}, "": {"insult": 0.6}}


@pytest.fixture(scope="module", params=["default", "paper"])
def engine(request):
    return engine_with(ANSWERS, {"kill": THREAT}, rules=request.param)


@given(st.lists(PIECES | st.text(st.characters() | st.just("\udfff"), max_size=8), max_size=25).map("".join))
def test_any_text_is_judged_with_spans_inside_it(engine, text):
    verdict = engine.classify(text, terms=["zorvath"], games=["wot", "dota2"], thorough=True, tags=True)
    for found in verdict.trace:
        assert describe(found) not in ("Applied.", "Skipped.")
        if found.span:
            assert 0 <= found.span[0] < found.span[1] <= len(text)
            assert found.words == text[slice(*found.span)]
    assert all(0 <= start < end <= len(text) for start, end in verdict.spans)
    assert Verdict.from_dict(json.loads(json.dumps(verdict.to_dict()))) == verdict
