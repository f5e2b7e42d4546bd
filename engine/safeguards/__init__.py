"""The last word on a verdict, whichever rule set ran. The guild's own decisions come last and so win."""

from chatref.engine.ruling import Rule
from chatref.engine.safeguards import guild, reclaimed, reported

SAFEGUARDS = (
    Rule("safeguard", "reported_speech", reported.check),
    Rule("safeguard", "reclaimed", reclaimed.check),
    Rule("safeguard", "deny", guild.denied),
    Rule("safeguard", "precedent", guild.precedent),
)
