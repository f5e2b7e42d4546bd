"""Retraining's report, and `/chatref model`."""

from collections.abc import Sequence
from datetime import datetime

import discord

from chatref.bot.views.text import DESCRIPTION_LIMIT, add_section, escape, lines, moment
from chatref.engine.journal import Round


def report(items: Sequence[str]) -> discord.Embed:
    return discord.Embed(title="Retraining", description=lines(_shown(items), DESCRIPTION_LIMIT))


def overview(
    running: str, bundles: Sequence[str], next_run: datetime | None, now: datetime, last: Round | None
) -> discord.Embed:
    when = "Not scheduled" if not next_run else moment(next_run) if next_run > now else "Due or under way"
    embed = discord.Embed(title="Model", description=lines(_shown(last.lines if last else ()), 3_000) or None)
    if last:
        embed.description = f"**Last round**, {moment(last.at)}\n{embed.description}"
    add_section(embed, "Judging now", _shown([running]))
    add_section(embed, "Next retraining", [when])
    add_section(embed, "Versions, with scores on rows set aside", _shown(bundles))
    return embed


def _shown(items: Sequence[str]) -> list[str]:
    return [escape(item[:500]) for item in items]
