"""Cases in a moderator's words. Cards, lists and explanations share them."""

from collections import Counter
from collections.abc import Iterator

from chatref.bot.case import Action, Case, Exhibit, Kind, Origin, Source, State, Status
from chatref.bot.views.text import duration, escape, lines, moment, plural, quote
from chatref.engine.labels import Label
from chatref.engine.verdict import Certainty, Flag, Verdict
from chatref.engine.wording import TAG_NAMES

CERTAINTIES = {
    Certainty.NONE: "nothing to act on",
    Certainty.UNSURE: "unsure",
    Certainty.LIKELY: "likely",
    Certainty.SURE: "sure",
}
FLAGS = {
    Flag.NOT_AN_ATTACK: "The slur or identity term seems reclaimed, quoted or discussed.",
    Flag.REPORTED_SPEECH: "It seems to report what someone else said.",
    Flag.DISGUISED: "The words were disguised.",
    Flag.DEGRADED: "Degraded: judged without the full models.",
}
SOURCES = {
    Source.EDIT: "Written in an edit.",
    Source.SPLIT: "Split over several messages.",
    Source.POLL: "Written in a poll.",
    Source.TITLE: "A thread's title.",
    Source.FORWARD: "Forwarded: the member may be its victim, so confirming only deletes it.",
    Source.WEBHOOK: "Posted through a webhook, so there is no member to punish.",
}
_OUTCOMES = {
    State.PENDING: "⏳ {noun}: under way",
    State.DONE: "✅ {done}",
    State.FAILED: "❌ {noun} failed",
    State.SKIPPED: "➖ {noun} not needed",
    State.SHADOW: "👁 Would have {would}",
    State.HELD: "⏸ {noun} held for review: too many automatic punishments in a minute",
    State.PROPOSED: "❓ {noun} proposed, and waiting for a moderator",
    State.WITHDRAWN: "➖ {noun} not carried out",
    State.UNDONE: "↩ {noun} taken back",
}


def heading(case: Case) -> str:
    if case.welfare:
        return "Welfare note"
    if case.label is Label.NON_TOXIC and case.predicted is Label.NON_TOXIC:
        return "Reported message" if case.origin is Origin.REPORT else case.label.display
    return (case.predicted if case.label is Label.NON_TOXIC else case.label).display


def standing(case: Case) -> str:
    if case.under_appeal:
        return "appeal waiting"
    if proposal := case.proposal:
        return f"{proposal.kind} proposed"
    if case.appeal_outcome:
        return f"appeal {case.appeal_outcome}"
    if case.status is Status.OPEN:
        return "needs review" if case.urgency else "shadow mode" if case.shadow else "acted on"
    return "handled" if case.welfare and case.status is Status.CONFIRMED else case.status.value


def author(case: Case) -> str:
    name = quote(case.author_name, limit=100)
    if case.exhibit.source is Source.WEBHOOK:
        return f"{name or 'A webhook'} (webhook)"
    return f"<@{case.author_id}> ({name})" if name else f"<@{case.author_id}>"


def said(exhibit: Exhibit, limit: int) -> str:
    return (
        quote(exhibit.text, exhibit.verdict.spans, limit)
        if exhibit.verdict
        else "*The text has been erased.*"
    )


def jump_url(case: Case) -> str:
    exhibit = case.exhibit
    return f"https://discord.com/channels/{case.guild_id}/{exhibit.channel_id}/{exhibit.message_ids[0]}"


def judgement(verdict: Verdict) -> str:
    certainty = "" if verdict.label is Label.NON_TOXIC else f", {CERTAINTIES[verdict.certainty]}"
    return f"**{verdict.label.display}** ({verdict.confidence:.0%}{certainty})"


def word_roles(verdict: Verdict) -> Iterator[str]:
    for tag, name in TAG_NAMES.items():
        words = list(dict.fromkeys(word for word, role in verdict.tags if role == tag))
        if words and tag != "O":
            yield f"{escape(name).capitalize()}: {quote(', '.join(words), limit=150)}"


def decided(case: Case) -> str:
    """What a moderator is told after deciding."""
    found = [f"Case {case.number}: {standing(case)}.", *outcomes(case)]
    if case.shadow:
        found.append("This case is in shadow mode, so your decision is stored and nothing is done.")
    return lines(found, 1_900)


def outcomes(case: Case) -> list[str]:
    """What was done or failed, with equal lines counted."""
    counted = Counter(
        _outcome(case, action)
        for action in sorted(case.actions, key=lambda action: list(Kind).index(action.kind))
        if action.kind is not Kind.ANNOUNCE and (action.kind, action.state) != (Kind.NOTICE, State.SKIPPED)
    )
    found = [line if count == 1 else f"{line} (×{count})" for line, count in counted.items()]
    if case.card and case.card.failure:
        found.append(f"❌ Card not posted: {case.card.failure}")
    return found


def _outcome(case: Case, action: Action) -> str:
    length = duration(action.seconds) if action.seconds else ""
    until = f", until {moment(action.until)}" if action.until else ""
    exhibit = case.exhibits[action.exhibit]
    count = len(exhibit.message_ids)
    removed = f"deleted {'the message' if count == 1 else plural(count, 'message')}"
    noun, done = {
        Kind.DELETE: ("Deletion", "removed the title" if exhibit.source is Source.TITLE else removed),
        Kind.TIMEOUT: (f"Timeout of {length}", f"timed out the member for {length}{until}"),
        Kind.LIFT: (
            (f"Shorter timeout of {length}", f"shortened the timeout to {length}{until}")
            if length
            else ("Lifting the timeout", "lifted the timeout")
        ),
        Kind.NOTICE: ("DM", f"{'warned' if case.sanction.warn else 'told'} the member by DM"),
        Kind.KICK: ("Kick", "kicked the member"),
        Kind.BAN: ("Ban", "banned the member"),
        Kind.UNBAN: ("Lifting the ban", "lifted the ban"),
        Kind.PAGE: ("Page", "paged the moderators"),
    }[action.kind]
    line = _OUTCOMES[action.state].format(noun=noun, done=done[0].upper() + done[1:], would=done)
    return f"{line}: {action.detail}" if action.detail else line
