"""Why a message was judged as it was, from the trace that the deciding code left."""

from collections.abc import Iterable, Iterator

import discord

from chatref.bot.case import Case, Exhibit, Origin, Source, Status
from chatref.bot.guilds import Rules
from chatref.bot.views import notice, phrases
from chatref.bot.views.text import add_section, escape, moment, plural, quote
from chatref.engine import wording
from chatref.engine.labels import Label
from chatref.engine.policy import Sanction, decide
from chatref.engine.verdict import Flag, Step, Verdict

_MODEL_STAGES = ("scout", "ensemble", "fusion", "second_opinion")
_GROUNDS = {
    "harmless": "There is nothing to act on.",
    "unsure": "Chatref is unsure, and an unsure verdict never punishes anyone.",
    "likely": "The verdict is likely but not sure, so it gets at most deletion and review, and no strike.",
    "lite": "The light model judged it, so it gets at most deletion and review, and no strike.",
    "sure": "Chatref is sure, so the ladder applies in full.",
    "moderator": "A moderator decided the class, so the ladder applies in full.",
}


def of_case(case: Case, exhibit: Exhibit, *, for_moderator: bool) -> discord.Embed:
    """With the trace that was stored then, whatever the models and rules would say now."""
    embed = discord.Embed(
        title=f"Case {case.number}: {phrases.heading(case)}",
        description=f"Judged {moment(case.created_at)}.\n> {phrases.said(exhibit, 900)}",
    )
    outcomes = phrases.outcomes(case) if for_moderator else notice.outcome_lines(case)
    _fill(
        embed, exhibit.verdict, [*_case_reasons(case, for_moderator), *outcomes], for_moderator=for_moderator
    )
    return embed


def of_text(text: str, verdict: Verdict, rules: Rules) -> discord.Embed:
    embed = discord.Embed(
        title="How Chatref judges this now", description=f"> {quote(text, verdict.spans, 900)}"
    )
    _fill(embed, verdict, _text_reasons(verdict, rules), for_moderator=True)
    return embed


def summary(verdict: Verdict, rules: Rules) -> list[str]:
    """The verdict, a first offence's step and the rules that fired."""
    fired = [step for step in verdict.trace if step.outcome == "fired" and step.stage in ("lim", "safeguard")]
    return [
        f"{phrases.judgement(verdict)}. Action: {decide(verdict, rules.ladder).sanction}.",
        *map(_step, fired),
    ]


def _fill(
    embed: discord.Embed, verdict: Verdict | None, reasons: Iterable[str], *, for_moderator: bool
) -> None:
    if verdict is None:
        add_section(embed, "Why this action", reasons)
        return
    embed.set_footer(text=f"Model {verdict.model_version[:100]}, {verdict.profile} profile")
    flags = [phrases.FLAGS[flag] for flag in verdict.flags if flag in phrases.FLAGS]
    add_section(embed, "Verdict", [phrases.judgement(verdict), *flags])
    add_section(embed, "Why this action", reasons)
    models = [step for step in verdict.trace if step.stage in _MODEL_STAGES]
    rules = [step for step in verdict.trace if step.stage not in _MODEL_STAGES]
    add_section(embed, "The models", map(_step, models))
    fired = [_step(step) for step in rules if step.outcome in ("fired", "failed")]
    add_section(embed, "The rules", fired[:4])
    add_section(embed, "More rules", fired[4:])
    add_section(embed, "Word roles", phrases.word_roles(verdict))
    if for_moderator:
        for outcome, name in (("no_match", "Checked, with no match"), ("skipped", "Skipped")):
            names = dict.fromkeys(wording.heading(step) for step in rules if step.outcome == outcome)
            add_section(embed, name, [quote(", ".join(names), limit=600)] if names else [])


def _step(step: Step) -> str:
    return f"**{escape(wording.heading(step))}**: {quote(wording.describe(step), limit=400)}"


def _case_reasons(case: Case, for_moderator: bool) -> Iterator[str]:
    if case.welfare:
        yield "It may be about self-harm. That is never an offence, so the moderators only got a note."
        return
    if case.status is Status.DISMISSED:
        yield "A moderator found it harmless, so the case was withdrawn."
        return
    if case.origin is Origin.REPEATED_INSULTS:
        yield "The member has insulted the same person several times."
    if case.origin is Origin.REPORT and case.ground == "unsure":
        yield "A member reported it, so it waits for a moderator."
    else:
        yield _GROUNDS[case.ground]
    if case.ground in ("sure", "moderator") and case.liable:
        earlier = plural(case.earlier_strikes, "earlier live strike")
        # A member is told what was done, and not what failed or is only proposed.
        step = f", so the step was: {_shown(case.sanction)}" if for_moderator else ""
        yield f"It counts as {case.label.display}, with {earlier}{step}."
    if for_moderator and case.exhibit.source in (Source.FORWARD, Source.WEBHOOK):
        yield phrases.SOURCES[case.exhibit.source]
    if case.shadow:
        yield "This class was in shadow mode, so nothing was done."


def _text_reasons(verdict: Verdict, rules: Rules) -> Iterator[str]:
    decision = decide(verdict, rules.ladder)
    yield _GROUNDS[decision.ground]
    if decision.ground != "harmless":
        yield f"This server's step for a first offence is: {_shown(decision.sanction)}."
    if verdict.label is not Label.NON_TOXIC and (mode := rules.settings.mode(verdict.label)) != "enforce":
        yield f"The mode for {verdict.label.display} is {mode}, so nothing is done."
    if Flag.SELF_HARM in verdict.flags:
        yield "It may be about self-harm, so the moderators would get a welfare note."


def _shown(sanction: Sanction) -> str:
    return f"**{sanction}**" if sanction else "**nothing** (it is only counted)"
