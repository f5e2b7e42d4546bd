"""A case as moderators see it."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

import discord
from discord import ButtonStyle, ui

from chatref.bot.case import Case, Kind, Origin, Source, State, Status
from chatref.bot.store.cases import Brief
from chatref.bot.views import controls, phrases
from chatref.bot.views.controls import button
from chatref.bot.views.text import add_section, moment, plural, quote
from chatref.engine.labels import Label
from chatref.engine.policy import Ladder

_WELFARE = (
    "This member may be talking about harming themselves. It is not an offence: nothing was deleted for it, "
    "and they have not been told. A kind word in private can help, and https://findahelpline.com lists "
    "helplines by country."
)


def render(
    case: Case, history: Sequence[Brief], ladder: Ladder, now: datetime
) -> tuple[discord.Embed, ui.View]:
    embed = discord.Embed(
        title=f"Case {case.number}: {phrases.heading(case)} ({phrases.standing(case)})",
        description=(
            f"{phrases.author(case)} in <#{case.exhibit.channel_id}>, {moment(case.occurred_at)} · "
            f"[Jump]({phrases.jump_url(case)})\n> {phrases.said(case.exhibit, 1_200)}"
        ),
        colour=_colour(case),
    )
    if case.shadow:
        embed.set_footer(text="Shadow mode: nothing is done to the message or the member.")
    if case.welfare:
        add_section(embed, "Welfare", [_WELFARE, *_decision(case)])
    else:
        add_section(embed, "Verdict", _verdict(case))
        add_section(embed, "Actions", phrases.outcomes(case) or ["Nothing has been done."])
        add_section(embed, "Appeal", _appeal(case))
    others = [exhibit for exhibit in case.exhibits if exhibit is not case.exhibit and exhibit.verdict]
    add_section(
        embed,
        f"{plural(len(others), 'more message')} in this incident",
        (f"> {phrases.said(exhibit, 160)}" for exhibit in others),
    )
    add_section(embed, "Before it", (f"<@{r.author_id}>: {quote(r.text, limit=200)}" for r in case.context))
    if not case.welfare:
        if case.exhibit.source is not Source.WEBHOOK:
            add_section(embed, "History", _history(case, history, now - timedelta(days=ladder.strike_days)))
        if case.exhibit.verdict:
            add_section(embed, "Word roles", phrases.word_roles(case.exhibit.verdict))
    return embed, controls.view(_buttons(case, now))


def _colour(case: Case) -> discord.Colour:
    if case.welfare:
        return discord.Colour.blue()
    if case.urgency:
        return discord.Colour.orange()
    return (
        discord.Colour.red() if case.status is Status.OPEN and not case.shadow else discord.Colour.greyple()
    )


def _verdict(case: Case) -> Iterator[str]:
    if verdict := case.exhibit.verdict:
        yield f"Chatref: {phrases.judgement(verdict)}"
        yield from (phrases.FLAGS[flag] for flag in verdict.flags if flag in phrases.FLAGS)
    if note := phrases.SOURCES.get(case.exhibit.source):
        yield note
    if case.exhibit.source is Source.TITLE and not case.liable:
        yield "Someone other than the thread's owner may have written it, so confirming punishes nobody."
    if case.origin is Origin.REPEATED_INSULTS:
        yield "This member keeps insulting the same person."
    if case.reporters:
        more = f" and {len(case.reporters) - 5} more" if len(case.reporters) > 5 else ""
        yield f"Reported by {', '.join(f'<@{user}>' for user in case.reporters[:5])}{more}."
    yield from _decision(case)


def _decision(case: Case) -> Iterator[str]:
    if case.decided_at:
        found = (
            phrases.standing(case).capitalize() if case.welfare else f"Decided as **{case.label.display}**"
        )
        yield f"{found} by <@{case.decided_by}>, {moment(case.decided_at)}."


def _appeal(case: Case) -> Iterator[str]:
    if appeal := case.appeal:
        # The statement has a field to itself until there is a reason to show beside it.
        yield f"> {quote(appeal.statement, limit=450 if appeal.outcome else 1_000) or '*Erased.*'}"
        if appeal.outcome:
            yield f"{appeal.outcome.capitalize()}: {quote(appeal.reason, limit=500) or '*Erased.*'}"


def _history(case: Case, history: Sequence[Brief], since: datetime) -> Iterator[str]:
    strikes = sum(brief.strike and brief.created_at > since for brief in history) + case.strike
    own = ", counting this case" if case.strike else ""
    yield f"{plural(strikes, 'live strike')}{own}. {plural(len(history), 'other case')}."
    for brief in history[:4]:
        status = "" if brief.status is Status.OPEN else f", {brief.status}"
        yield f"Case {brief.number}: {brief.label.display}{status}, {moment(brief.created_at, 'R')}"


def _buttons(case: Case, now: datetime) -> Iterator[ui.Button[ui.View]]:
    undecided = case.status in (Status.OPEN, Status.EXPIRED)
    if case.welfare:
        if undecided:
            yield button("Handled", "confirm", case, ButtonStyle.success)
            yield button("Dismiss", "dismiss", case)
    elif case.under_appeal:
        yield button("Uphold", "uphold", case, ButtonStyle.danger)
        yield button("Reduce", "reduce", case, ButtonStyle.primary)
        yield button("Overturn", "overturn", case, ButtonStyle.success)
    else:
        if undecided:
            # A report that the engine found harmless has no class yet, so confirming asks for one.
            yield button(
                "Confirm",
                "classify" if case.label is Label.NON_TOXIC else "confirm",
                case,
                ButtonStyle.primary,
            )
            yield button("Dismiss", "dismiss", case)
        yield button("Relabel", "relabel", case)
        timeout = case.timeout
        stands = (timeout and timeout.until and timeout.until > now) or case.find(Kind.BAN, State.DONE)
        if stands or case.status is Status.CONFIRMED or (undecided and (case.touched or case.strike)):
            yield button("Undo", "undo", case)
    yield button("Explain", "explain", case)
    if (proposal := case.proposal) and not case.under_appeal:
        yield button(f"Approve {proposal.kind}", "approve", case, ButtonStyle.danger)
        yield button(f"Decline {proposal.kind}", "decline", case)
