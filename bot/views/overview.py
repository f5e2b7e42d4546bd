"""A guild's settings, as its moderators read them."""

from collections.abc import Iterable, Iterator

import discord

from chatref.bot.guilds import Rules
from chatref.bot.settings import OFFENCES, GuildSettings
from chatref.bot.views.text import DESCRIPTION_LIMIT, add_section, lines, quote


def setup(settings: GuildSettings, games: Iterable[str], problems: list[str]) -> discord.Embed:
    chosen = [
        f"Review channel: {f'<#{settings.review_channel}>' if settings.review_channel else 'none'}",
        f"Moderators: {_roles(settings.moderator_roles) or 'whoever can time members out'}",
        f"Games: {quote(', '.join(games), limit=500)}",
        f"Contact for banned members: {quote(settings.contact, limit=400) or 'none'}",
        "",
        f"**{len(problems)} to mend**"
        if problems
        else "✅ Permissions, role order and channels are all in order.",
        *(f"⚠ {problem}" for problem in problems),
    ]
    embed = discord.Embed(title="Chatref's set-up", description=lines(chosen, DESCRIPTION_LIMIT))
    add_section(embed, "Mode (change it with /chatref mode)", modes(settings))
    return embed


def modes(settings: GuildSettings) -> Iterator[str]:
    for label in OFFENCES:
        yield f"{label.display}: **{settings.mode(label)}**"


def policy(rules: Rules) -> discord.Embed:
    ladder, settings = rules.ladder, rules.settings
    general = [
        f"Sensitivity: **{settings.sensitivity}**",
        f"A strike counts for **{ladder.strike_days}** days",
        f"Review after insulting one person this often: **{ladder.repeated_insults or 'never'}**",
        f"Kicks and bans: **{'automatic' if ladder.automatic_removal else 'proposed to a moderator'}**",
        f"Reclaimed or quoted slurs: **{settings.reclaimed}**",
        f"Second opinion from Claude: **{'on' if settings.second_opinion else 'off'}**",
    ]
    embed = discord.Embed(title="This server's policy", description="\n".join(general))
    for label in OFFENCES:
        rungs = ladder.rungs(label)
        steps = [f"Offence {n}{'+' * (n == len(rungs.sure))}: {step}" for n, step in enumerate(rungs.sure, 1)]
        add_section(embed, f"{label.display} ({settings.mode(label)})", [f"Unsure: {rungs.unsure}", *steps])
    return embed


def exemptions(settings: GuildSettings) -> discord.Embed:
    listed = [
        *(f"<@&{role}>" for role in settings.exempt_roles),
        *(f"<#{c}>" for c in settings.exempt_channels),
    ]
    embed = discord.Embed(
        title="Exempt", description=lines(listed, DESCRIPTION_LIMIT) or "No role or channel."
    )
    return embed.set_footer(
        text="Threads and forum posts follow their channel. The review channel is exempt too."
    )


def _roles(ids: Iterable[int]) -> str:
    return ", ".join(f"<@&{role}>" for role in ids)
