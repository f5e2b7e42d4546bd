"""`/chatref stats`: the figures, and a chart of them."""

import io
from collections import Counter
from collections.abc import Sequence
from datetime import date

import discord
from PIL import Image, ImageDraw, ImageFont

from chatref.bot.settings import OFFENCES
from chatref.bot.store.statistics import DEGRADED, SKIPPED, Figures
from chatref.bot.views.text import add_section, plural
from chatref.engine.labels import LABELS, SEVERE, Label

CHART_NAME = "stats.png"
_WIDTH, _PANEL, _MARGIN = 900, 230, 80
_INK, _GRID = "#24292f", "#d8dee4"
_COLOURS = dict(zip(LABELS, ("#afb8c1", "#56b4e9", "#009e73", "#e69f00", "#d55e00", "#6f42c1"), strict=True))


def render(figures: Figures, days: int) -> discord.Embed:
    totals = sum(figures.days.values(), Counter[str]())
    volume = f"{plural(sum(totals[label] for label in LABELS), 'message')} judged"
    for name, words in ((DEGRADED, "by the light model"), (SKIPPED, "skipped")):
        if totals[name]:
            volume += f", {totals[name]:,} {words}"
    embed = discord.Embed(title=f"The last {plural(days, 'day')}", description=f"{volume}.")
    add_section(embed, "By class", (_class_line(figures, totals, label) for label in OFFENCES))
    add_section(embed, "Missed", [f"{plural(figures.missed, 'confirmed case')} that a person had to bring."])
    appeals = ", ".join(
        f"{figures.appeals[name]} {name}" for name in ("overturned", "reduced", "upheld", "waiting")
    )
    add_section(embed, "Appeals", [appeals])
    embed.set_footer(
        text="Precision: of the cases that moderators decided, the share where they kept the class."
    )
    return embed.set_image(url=f"attachment://{CHART_NAME}")


def _class_line(figures: Figures, totals: Counter[str], label: Label) -> str:
    decided, right = figures.decided[label], figures.right[label]
    precision = f"precision {right / decided:.0%} ({right} of {decided})" if decided else "none decided"
    volume = f"{plural(totals[label], 'message')}, {plural(figures.flagged[label], 'case')}"
    return f"**{label.display}**: {volume}, {precision}"


def chart(figures: Figures, days: Sequence[date]) -> bytes:
    """Severe messages get a panel of their own, because they would vanish beside the rest."""
    image = Image.new("RGB", (_WIDTH, 2 * _PANEL), "white")
    draw = ImageDraw.Draw(image)
    counts = [figures.days.get(day, Counter()) for day in days]
    _panel(draw, 0, "All messages", LABELS, days, counts)
    _panel(draw, _PANEL, "Severe messages", SEVERE, days, counts)
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()


def _panel(
    draw: ImageDraw.ImageDraw,
    offset: int,
    title: str,
    labels: Sequence[Label],
    days: Sequence[date],
    counts: Sequence[Counter[str]],
) -> None:
    font = ImageFont.load_default(15)
    top, bottom, right = offset + 45, offset + _PANEL - 30, _WIDTH - 20
    draw.text((_MARGIN, offset + 20), f"{title} a day", _INK, ImageFont.load_default(18), "lm")
    x = float(right)
    for label in reversed(labels[:3]):
        x -= draw.textlength(label.display, font)
        draw.text((x, offset + 20), label.display, _INK, font, "lm")
        draw.rectangle((x - 18, offset + 14, x - 6, offset + 26), _COLOURS[label])
        x -= 34
    highest = max(2, *(sum(day[label] for label in labels) for day in counts))
    highest += -highest % (2 * 10 ** max(0, len(str(highest)) - 2))  # Up to a round, even number.
    for value in (0, highest // 2, highest):
        y = bottom - (bottom - top) * value / highest
        draw.line((_MARGIN, y, right, y), _GRID)
        draw.text((_MARGIN - 8, y), f"{value:,}", _INK, font, "rm")
    slot = (right - _MARGIN) / len(days)
    for index, (day, count) in enumerate(zip(days, counts, strict=True)):
        left, y = _MARGIN + slot * index, float(bottom)
        for label in labels:
            if height := (bottom - top) * count[label] / highest:
                draw.rectangle((left + slot * 0.1, y - height, left + slot * 0.9, y), _COLOURS[label])
                y -= height
        if (len(days) - 1 - index) % (len(days) // 8 + 1) == 0:
            draw.text((min(left + slot / 2, right - 8), bottom + 8), f"{day.day} {day:%b}", _INK, font, "mt")
