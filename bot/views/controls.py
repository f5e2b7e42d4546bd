"""Buttons, menus and dialogs. All their state is in the custom id, so they work after a restart."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import discord
from discord import ui

from chatref.bot.case import Case
from chatref.engine.labels import LABELS

MAX_STATEMENT = 1_000
MAX_REASON = 500

_ID = re.compile(r"chatref:([a-z_]+):([0-9]{1,19}):([0-9]{1,19}):([0-9]{1,19})")


@dataclass(frozen=True, slots=True)
class Control:
    """What a custom id says. Sent cards keep theirs for ever, so the format and the verbs stay."""

    verb: str
    guild_id: int
    subject: int = 0  # A case's number, or a channel.
    detail: int = 0  # How many decisions the case had had, or a message.

    @classmethod
    def of(cls, verb: str, case: Case) -> "Control":
        return cls(verb, case.guild_id, case.number, case.decisions)

    @classmethod
    def read(cls, interaction: discord.Interaction) -> "Control | None":
        match = _ID.fullmatch(str(dict(interaction.data or {}).get("custom_id", "")))
        return cls(match[1], int(match[2]), int(match[3]), int(match[4])) if match else None

    def __str__(self) -> str:
        return f"chatref:{self.verb}:{self.guild_id}:{self.subject}:{self.detail}"


def button(
    label: str, verb: str, case: Case, style: discord.ButtonStyle = discord.ButtonStyle.secondary
) -> ui.Button[ui.View]:
    return ui.Button(label=label, custom_id=str(Control.of(verb, case)), style=style)


def view(items: Iterable[ui.Item[ui.View]]) -> ui.View:
    built = ui.View(timeout=None)
    for item in items:
        built.add_item(item)
    built.stop()  # Cogs listen for the custom ids, so discord.py need not remember every card.
    return built


def dialog(title: str, control: Control, *fields: ui.Item[Any]) -> ui.Modal:
    built = ui.Modal(title=title, custom_id=str(control), timeout=None)
    for field in fields:
        built.add_item(field)
    built.stop()
    return built


def class_field() -> ui.Label[ui.View]:
    options = [discord.SelectOption(label=label.display, value=label.value) for label in LABELS]
    return ui.Label(
        text="What is this message?",
        description="Your server's ladder is applied for the class that you choose.",
        component=ui.Select(custom_id="label", options=options),
    )


def text_field(
    name: str, text: str, limit: int, hint: str = "", *, required: bool = True
) -> ui.Label[ui.View]:
    style = discord.TextStyle.paragraph if limit > 100 else discord.TextStyle.short
    entry = ui.TextInput[ui.View](custom_id=name, style=style, max_length=limit, required=required)
    return ui.Label(text=text, description=hint or None, component=entry)


def submitted(interaction: discord.Interaction) -> dict[str, str]:
    """A dialog's fields, or a menu's choice, by custom id."""
    return dict(_values(interaction.data or {}))


def _values(node: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    if "value" in node or "values" in node:
        yield node["custom_id"], (node.get("value") or next(iter(node.get("values") or ()), "")).strip()
    for child in (*node.get("components", ()), *([node["component"]] if "component" in node else ())):
        yield from _values(child)
