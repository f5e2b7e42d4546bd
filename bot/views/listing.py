"""Several cases in one message, with a menu that opens any of them. It quotes nobody."""

from collections.abc import Sequence

import discord
from discord import ui

from chatref.bot.case import Case, Kind, Source, State
from chatref.bot.views import controls, phrases
from chatref.bot.views.text import DESCRIPTION_LIMIT, lines, moment

PAGE_SIZE = 20
_DONE = {Kind.DELETE: "deleted", Kind.TIMEOUT: "timed out", Kind.KICK: "kicked", Kind.BAN: "banned"}


def render(title: str, cases: Sequence[Case]) -> tuple[discord.Embed, ui.View]:
    description = lines(map(_line, cases), DESCRIPTION_LIMIT)
    options = [
        discord.SelectOption(
            label=f"Case {case.number}: {phrases.heading(case)}",
            description=phrases.standing(case),
            value=str(case.number),
        )
        for case in cases
    ]
    custom_id = str(controls.Control("open", cases[0].guild_id))
    menu = ui.Select[ui.View](custom_id=custom_id, placeholder="Open a case", options=options)
    return discord.Embed(title=title, description=description), controls.view([menu])


def _line(case: Case) -> str:
    who = "a webhook" if case.exhibit.source is Source.WEBHOOK else f"<@{case.author_id}>"
    notes = [word for kind, word in _DONE.items() if case.find(kind, State.DONE)]
    notes += [f"{kind} failed" for kind in _DONE if case.find(kind, State.FAILED)]
    if not notes or case.urgency:
        notes.append(phrases.standing(case))
    when = moment(case.created_at, "R")
    return f"**{case.number}** {phrases.heading(case)}, {who}, {when}: {', '.join(notes)}"
