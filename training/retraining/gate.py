"""A candidate goes live only if it is better on the new labels, and no worse where mistakes cost most."""

import random
from pathlib import Path

from scipy.stats import binomtest

from chatref.engine.core import Engine
from chatref.engine.policy import Ladder
from chatref.engine.rounds import Check, Report
from chatref.training import corpora
from chatref.training.evaluation.outcomes import Mask, Outcomes
from chatref.training.evaluation.suite import case_results
from chatref.training.retraining.lessons import Lessons

_MOST_ROWS = 1000  # Of each base set but GameTox, whose short rows are quick to judge.
# Any retraining moves a few borderline rows each way. "No worse" allows a net loss that chance explains,
# and on the base sets never more than these shares, or one row.
_CHANCE = 0.05
_RECALL_SLACK = 0.015
_PUNISHMENT_SLACK = 0.001
_REVIEW_SLACK = 0.005
_ACCURACY_SLACK = 0.005


def compare(live: Engine, candidate: Engine, lessons: Lessons, data: Path, ladder: Ladder) -> Report:
    rows = []
    for name in corpora.EVALUATED:
        found = corpora.load(name, data, "test") if corpora.present(name, data) else []
        rows += found if name == "gametox" else random.Random(0).sample(found, min(len(found), _MOST_ROWS))
    base, base_now = (Outcomes.of(engine, rows, ladder) for engine in (live, candidate))
    new, new_now = (Outcomes.of(engine, lessons.held_out, ladder) for engine in (live, candidate))
    gametox = base.where(lambda row: row.source == "gametox")
    # Fewer wrong actions; or as many, and fewer wrong classes.
    mistakes, mistakes_now = ((int(o.wrong_actions.sum()), int((~o.right).sum())) for o in (new, new_now))
    missed, missed_now = (~found.caught[new.severe] for found in (new, new_now))
    cases, cases_now = (case_results(engine, ladder) for engine in (live, candidate))
    checks = (
        _check(
            "new labels: wrong actions", new.wrong_actions, new_now.wrong_actions, mistakes_now < mistakes
        ),
        # With no slack: labels that excuse abuse show here first, and on too few rows for a test of chance.
        _check("new labels: severe missed", missed, missed_now, missed_now.sum() <= missed.sum()),
        _no_worse("new labels: wrongly punished", new.punished, new_now.punished, new.innocent, 0.01),
        _no_worse("base sets: severe missed", ~base.caught, ~base_now.caught, base.severe, _RECALL_SLACK),
        _no_worse(
            "base sets: wrongly punished", base.punished, base_now.punished, base.innocent, _PUNISHMENT_SLACK
        ),
        _no_worse(
            "base sets: harmless flagged",
            base.caught,
            base_now.caught,
            base.innocent,
            _REVIEW_SLACK,
            chance=0,
        ),
        _no_worse("GameTox: wrong class", ~base.right, ~base_now.right, gametox, _ACCURACY_SLACK, chance=0),
        _check("regression cases: wrong", ~cases, ~cases_now, not (cases & ~cases_now).any()),
    )
    return Report(
        live=live.version, candidate=candidate.version, labels=sum(map(len, lessons)), checks=checks
    )


def _check(name: str, before: Mask, now: Mask, passed: bool) -> Check:
    return Check(
        name=name, rows=len(before), live=int(before.sum()), candidate=int(now.sum()), passed=bool(passed)
    )


def _no_worse(
    name: str, before: Mask, now: Mask, among: Mask, slack: float, chance: float = _CHANCE
) -> Check:
    """`before` and `now` mark each model's mistakes."""
    before, now = before[among], now[among]
    broken, mended = int((now & ~before).sum()), int((before & ~now).sum())
    passed = broken <= mended or (
        broken - mended <= max(slack * len(before), 1)
        and binomtest(broken, broken + mended, alternative="greater").pvalue > chance
    )
    return _check(name, before, now, passed)
