"""The report: one HTML file with no scripts, which loads nothing from anywhere."""

from collections.abc import Iterator
from html import escape

from chatref.cli.scan.replay import ACTIONS, Finding
from chatref.cli.scan.tally import ACTION_NAMES, Tally
from chatref.engine.documents import PACKAGE_ROOT
from chatref.engine.labels import LABELS
from chatref.engine.lexicons import ALWAYS_ON
from chatref.engine.wording import describe

_MEMBERS = 10
_EXCERPT = 4_000
_INTRODUCTIONS = {
    "timeout": "The model was sure, and the ladder's step for this offence is a timeout or more.",
    "delete": "These would have been removed.",
    "review": "These would have stayed up until a moderator decided.",
    "welfare": "These members may need support. Words about self-harm are never punished.",
}


def render(tally: Tally) -> str:
    style = (PACKAGE_ROOT / "cli" / "scan" / "report.css").read_text("utf-8")
    games = ", ".join(dict.fromkeys((ALWAYS_ON, *tally.games)))
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Chatref scan of {escape(tally.source)}</title>
<style>{style}</style>
<main>
<h1>What Chatref would have done</h1>
<p class="muted">{escape(tally.source)} · {tally.survey.messages:,} judged · model {escape(tally.model)},
{tally.profile} profile · game packs: {escape(games)}</p>
<nav>{"".join(_tile(tally, action) for action in ACTIONS)}</nav>
{"".join(f'<p class="muted">{escape(note)}</p>' for note in tally.notes())}
<div class="columns">{_classes(tally)}{_members(tally)}</div>
{"".join(_section(tally, action) for action in _INTRODUCTIONS if tally.actions[action])}
<footer class="muted">Nothing was done to anybody. These are a model's verdicts, and some will be wrong.
This page quotes members, so share it only with moderators.</footer>
</main>
</html>
"""


def _tile(tally: Tally, action: str) -> str:
    count = tally.actions[action]
    link = f' href="#{action}"' if count and action != "none" else ""
    return (
        f'<a class="{action}"{link}><b>{count:,}</b>{ACTION_NAMES[action]}'
        f'<span class="muted">{escape(tally.share(count))}</span></a>'
    )


def _classes(tally: Tally) -> str:
    rows = "".join(
        f"<tr><th>{escape(label.display)}<td>{tally.labels[label]:,}<td>{escape(tally.share(tally.labels[label]))}"
        for label in LABELS
    )
    head = "<thead><tr><th>Class<th>Messages<th>Share"
    return f"<section><h2>Classes</h2><table>{head}<tbody>{rows}</table></section>"


def _members(tally: Tally) -> str:
    if not tally.members:
        return ""
    most = sorted(tally.members.items(), key=lambda item: -item[1].total())[:_MEMBERS]
    rows = "".join(
        f"<tr><th><bdi>{escape(tally.names[member])}</bdi>"
        + "".join(f"<td>{counts[a]:,}" for a in ACTIONS[:3])
        for member, counts in most
    )
    head = "<thead><tr><th>Member<th>Timed out<th>Deleted<th>Review"
    return f"<section><h2>Most flagged members</h2><table>{head}<tbody>{rows}</table></section>"


def _section(tally: Tally, action: str) -> str:
    shown, count = tally.shown(action), tally.actions[action]
    rest = f" The {len(shown)} most confident are here; verdicts.csv has all." if count > len(shown) else ""
    return (
        f'<section id="{action}"><h2>{ACTION_NAMES[action]} ({count:,})</h2>'
        f'<p class="muted">{_INTRODUCTIONS[action]}{rest}</p>'
        f"{''.join(_card(finding, action) for finding in shown)}</section>"
    )


def _card(finding: Finding, action: str) -> str:
    message, verdict = finding.message, finding.verdict
    moment = message.moment
    where = (
        message.author,
        moment.strftime("%Y-%m-%d %H:%M") if moment else message.time,
        f"#{message.position}",
    )
    byline = " · ".join(f"<bdi>{escape(part)}</bdi>" for part in where if part)
    outcome = "Welfare note"
    if finding.sanction:
        repeat = f" (offence {finding.strikes + 1})" if finding.strikes else ""
        outcome = f"{verdict.label.display}, {verdict.confidence:.0%} → {finding.sanction}{repeat}"
    steps = "".join(
        f"<li>{escape(describe(step))}" for step in verdict.trace if step.outcome in ("fired", "failed")
    )
    return (
        f'<article class="{action}"><header><b>{escape(outcome)}</b>'
        f'<span class="muted">{byline}</span></header>'
        f'<blockquote dir="auto">{"".join(_marked(finding))}</blockquote>'
        f"<details><summary>Why</summary><ul>{steps}</ul></details></article>\n"
    )


def _marked(finding: Finding) -> Iterator[str]:
    text, position = finding.message.text, 0
    for start, end in finding.verdict.spans:
        yield f"{_excerpt(text[position:start])}<mark>{_excerpt(text[start:end])}</mark>"
        position = end
    yield _excerpt(text[position:])


def _excerpt(text: str) -> str:
    half = _EXCERPT // 2
    return escape(text if len(text) <= _EXCERPT else f"{text[:half]} […] {text[-half:]}")
