"""Discord's markup: mentions, emoji, links, spoilers and markdown."""

import re

from chatref.engine.cleaning.rewrite import Rewrite

MENTION = "@user"

_TAG = re.compile("<")
_STAR = re.compile(r"\*")


def _unstar(match: re.Match[str]) -> str:
    before = match.string[match.start() - 1 : match.start()]
    # In "f**k this s**t" the stars censor; they are not bold.
    censoring = before.isalpha() and " " in match[2]
    return match[0] if censoring else match[2]


REWRITES = (
    Rewrite(re.compile(r"<@!?\d{1,20}>"), f" {MENTION} ", only_if=_TAG),
    Rewrite(re.compile(r"<@&\d{1,20}>"), " @everyone ", only_if=_TAG),
    Rewrite(re.compile(r"<#\d{1,20}>|<t:-?\d{1,17}(?::[a-z])?>"), " ", only_if=_TAG),
    Rewrite(re.compile(r"<a?(:\w{1,32}:)\d{1,20}>"), r" \1 ", only_if=_TAG),
    Rewrite(re.compile(r"\[([^\[\]]++)\]\(<?https?://[^\s()\[\]]*+\)"), r"\1"),
    Rewrite(re.compile(r"https?://[!#-'*-;=?-z~]+"), "link"),
    Rewrite(re.compile(r"\|\||~~|__|`+|\\(?=[*_~|>#`])"), ""),
    Rewrite(re.compile(r"^(?:>{1,3}|#{1,3}|-#) ", re.MULTILINE), ""),
    # Twice, for italics inside bold.
    *[Rewrite(re.compile(r"(?<!\*)(\*{1,3})(?!\s)([^*]++)(?<!\s)\1"), _unstar, only_if=_STAR)] * 2,
)
