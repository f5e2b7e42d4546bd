import pytest

from chatref import Engine
from chatref.engine.config import Config
from chatref.engine.policy import first_action, load_ladder
from chatref.training.cases import load_cases

LADDER = load_ladder(Config.load())
CASES = load_cases()


@pytest.mark.parametrize("case", CASES, ids=lambda case: ascii(case.text))
def test_regression_case(shipped, case):
    verdict = shipped.classify(case.text, terms=case.terms)
    assert case.holds(verdict, first_action(verdict, LADDER)), (
        verdict.label,
        verdict.certainty,
        verdict.flags,
    )


def test_lite_punishes_none_of_the_harmless_cases_and_never_times_out():
    engine = Engine.load(profile="lite")
    for case in CASES:
        allowed = ("none", "review", "delete") if case.expect == "caught" else ("none", "review")
        assert first_action(engine.classify(case.text, terms=case.terms), LADDER) in allowed, case.text
