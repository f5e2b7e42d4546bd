"""Members' words, made safe to show: they never ping, never act as markdown and never overflow."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from datetime import datetime

import discord

from chatref.engine.verdict import Span

NO_PINGS = discord.AllowedMentions.none()
FIELD_LIMIT = 1_024
DESCRIPTION_LIMIT = 4_096
EMBED_LIMIT = 6_000

_BREAK = "\u200b"
# A member's mention stays, so that moderators see who was meant. Embeds never ping.
_SPECIAL = re.compile(r"(<@!?[0-9]{1,20}>)|[\\*_~|`<>#\[\]]|^\s*-|^\s*[0-9]+\.|@|://")
_DIRECTION = re.compile("[\u202a-\u202e\u2066-\u2069]")


def size(text: str) -> int:
    """The longer of the two ways to count, in which an emoji is two."""
    return len(text.encode("utf-16-le", "replace")) // 2


def escape(text: str) -> str:
    """One line of plain text."""
    return _SPECIAL.sub(_defuse, " ⏎ ".join(_DIRECTION.sub("", text + " ").splitlines()).removesuffix(" "))


def _defuse(match: re.Match[str]) -> str:
    found = match[0]
    if match[1]:
        return found
    if found in ("@", "://"):
        return found[0] + _BREAK + found[1:]
    return f"{found[:-1]}\\{found[-1]}"


def quote(text: str, spans: Sequence[Span] = (), limit: int = FIELD_LIMIT) -> str:
    """Escaped text with the deciding words marked. A long one is cut to the part around them."""
    width = limit
    while True:
        start = max(0, min(spans[0][0] - width // 3, len(text) - width)) if spans else 0
        end = min(len(text), start + width)
        shown = "…" * (start > 0) + _marked(text, spans, start, end) + "…" * (end < len(text))
        if size(shown) <= limit or not width:
            return shown
        width = width * 3 // 4


def _marked(text: str, spans: Sequence[Span], start: int, end: int) -> str:
    parts: list[str] = []
    for first, last in spans:
        first, last = max(first, start), min(last, end)
        if first < last and text[first:last].strip():
            parts += [
                escape(text[start:first]) or _BREAK * bool(parts),
                f"**__{escape(text[first:last])}__**",
            ]
            start = last
    return "".join(parts) + escape(text[start:end])


def lines(items: Iterable[str], limit: int = FIELD_LIMIT) -> str:
    """As many whole lines as fit, so that no markup is ever cut open."""
    items = list(items)
    kept: list[str] = []
    room = limit - 20
    for item in items:
        if (room := room - size(item) - 1) < 0:
            return "\n".join([*kept, f"… and {len(items) - len(kept)} more"])
        kept.append(item)
    return "\n".join(kept)


def add_section(embed: discord.Embed, name: str, items: Iterable[str]) -> None:
    """A field, within what the embed has left. Add the sections that matter most first."""
    used = [embed.title, embed.description, embed.footer.text]
    used += [part for field in embed.fields for part in (field.name, field.value)]
    room = min(FIELD_LIMIT, EMBED_LIMIT - size(name) - sum(size(part or "") for part in used))
    if room > 40 and (value := lines(items, room)):
        embed.add_field(name=name, value=value, inline=False)


def duration(seconds: int) -> str:
    unit, length = next(
        (unit, length)
        for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1))
        if seconds % length == 0 and (unit, seconds) != ("day", 86_400)
    )
    return plural(seconds // length, unit)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def moment(at: datetime, style: "discord.utils.TimestampStyle" = "f") -> str:
    return discord.utils.format_dt(at, style)


def nonce(*parts: object) -> str:
    """Discord drops a repeated nonce, so a retry or a quick restart sends nothing twice."""
    return hashlib.blake2b(repr(parts).encode(), digest_size=12).hexdigest()
