"""Agreement stands; otherwise the more confident member leads. Also the trace of each model's vote."""

from collections.abc import Sequence

from chatref.engine.ensemble import Member, Score
from chatref.engine.labels import MILD
from chatref.engine.ruling import Finding, Ruling
from chatref.engine.verdict import Step

_LITE = Step("ensemble", "members", "skipped", "lite")
_CLEARED = Step("ensemble", "members", "skipped", "cleared")


def fuse(ruling: Ruling, members: Sequence[Member], *, paper: bool) -> None:
    score = ruling.score
    ruling.trace.append(_vote(score, 0, "scout"))
    if score.route == "scout":
        ruling.trace.append(_CLEARED if members else _LITE)
        return
    votes = []
    for model, member in enumerate(members, 1):
        name = member.spec.backbone.rsplit("/")[-1]
        if model < len(score.logits):
            counted = paper or model == 1 or score.route == "both"
            ruling.trace.append(_vote(score, model, name, "vote" if counted else "not_counted"))
            votes += ruling.trace[-1:] if counted else []
        else:
            reason = "other_language" if score.route == "foreign" else "not_needed"
            ruling.trace.append(Step("ensemble", "member", "skipped", reason, statistic={"model": name}))
    ruling.disputed = len({vote.after for vote in votes}) > 1
    reason = "alone" if len(votes) == 1 else "disagreed" if ruling.disputed else "agreed"
    # The calibrated pool is this rule made smooth: in a sum of log-probabilities the surer member weighs more.
    leader = max(votes, key=lambda vote: float(vote.statistic["probability"]))
    label = leader.after if paper else None
    if not paper and reason == "agreed" and not ruling.label.severe and leader.after in MILD:
        label = leader.after
    statistic = {"severe": round(score.severity, 4), "leader": leader.statistic["model"]}
    ruling.apply("fusion", "fusion", Finding(reason, statistic=statistic, label=label))


def _vote(score: Score, model: int, name: str, reason: str = "vote") -> Step:
    label, shares = score.vote(model)
    statistic: dict[str, float | str] = {
        "model": name,
        "probability": round(max(shares), 4),
        "severe": round(sum(shares[len(MILD) :]), 4),
    }
    if model == 0:
        return Step("scout", "scout", "fired", reason, statistic=statistic, after=label)
    return Step("ensemble", "member", "fired", reason, statistic=statistic, after=label)
