"""Chatref: Discord moderation that knows game talk from abuse."""

from chatref.engine.core import Engine
from chatref.engine.labels import Label
from chatref.engine.request import Entry, GuildContext, Request
from chatref.engine.verdict import Verdict

__all__ = ["Engine", "Entry", "GuildContext", "Label", "Request", "Verdict"]
