"""The DM to a member. It is written from the actions' real outcomes, so it claims nothing that failed."""

import discord
from discord import ui

from chatref.bot.case import REMOVALS, Case, Kind, Source, State, Status
from chatref.bot.views import controls
from chatref.bot.views.text import add_section, duration, moment, quote

_APPEALS = {
    "upheld": "A moderator has read your appeal, and the decision stands.",
    "reduced": "A moderator has read your appeal, and reduced the sanction.",
    "overturned": "A moderator has read your appeal, and overturned the decision.",
}


def outcome_lines(case: Case) -> list[str]:
    """Empty when the member has nothing to be told."""
    found = [_APPEALS[case.appeal_outcome]] if case.appeal_outcome else []
    if case.status is Status.DISMISSED:
        if not case.touched:
            return []
        found.append("The case is withdrawn, and does not count against you. We are sorry for the mistake.")
    else:
        if deletions := case.find(Kind.DELETE, State.DONE):
            title = case.exhibits[deletions[0].exhibit].source is Source.TITLE
            found.append("Your thread's title was removed." if title else "What you wrote was removed.")
        if case.sanction.warn:
            found.append("This is a warning.")
        if case.touched and case.ground == "moderator" and not case.strike:
            found.append("A moderator has reviewed the case, and it gives you no strike.")
    if (timeout := case.timeout) and timeout.until:
        found.append(f"You are timed out for {duration(timeout.seconds)}, until {moment(timeout.until)}.")
    for lift in case.find(Kind.LIFT)[-1:]:
        if lift.state is State.FAILED:
            found.append("The timeout could not be changed yet. The moderators can see this.")
        elif lift.state is State.DONE and not lift.seconds and not timeout:
            found.append("This case's timeout has been lifted.")
    for removal in case.find(REMOVALS, State.PENDING, State.DONE)[-1:]:
        tense = "are being" if removal.state is State.PENDING else "have been"
        found.append(f"You {tense} {'banned' if removal.kind is Kind.BAN else 'kicked'} from the server.")
    if case.find(Kind.UNBAN, State.DONE) and not case.find(Kind.BAN, State.PENDING, State.DONE):
        found.append("Your ban has been lifted.")
    return found


def render(case: Case, guild_name: str, contact: str) -> tuple[discord.Embed, ui.View]:
    told = outcome_lines(case) or ["An earlier version of this notice was wrong: nothing has been done."]
    embed = discord.Embed(
        title=f"Moderation notice: case {case.number}",
        description="\n".join([f"From **{quote(guild_name, limit=300)}**.", *told]),
    )
    if case.exhibit.verdict:
        add_section(embed, "What you wrote", [f"> {quote(case.exhibit.text, limit=900)}"])
    if case.status is not Status.DISMISSED:
        judge = "Chatref, the server's moderation bot," if case.decided_by is None else "A moderator"
        waiting = " The moderators have been asked to check." if case.urgency and not case.appeal else ""
        add_section(embed, "Why", [f"{judge} classed it as **{case.label.display}**.{waiting}"])
    if case.appeal and case.appeal_outcome:
        add_section(embed, "The moderator's reason", [quote(case.appeal.reason, limit=1_000)])
    buttons = [controls.button("Explain", "why", case)]
    ways = []
    if case.appeal is None and case.status is not Status.DISMISSED:
        buttons.insert(0, controls.button("Appeal", "appeal", case, discord.ButtonStyle.primary))
        ways.append("Press Appeal, or use `/appeal` here.")
    if case.find(REMOVALS, State.PENDING, State.DONE):
        # The guild's managers wrote the contact, and its link must work.
        ways.append(f"You can also reach the moderators at: {contact}" if contact else "")
    add_section(embed, "If this is a mistake", filter(None, ways))
    return embed, controls.view(buttons)
