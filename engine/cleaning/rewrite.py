"""A substitution that can also say where each character of its result came from."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from chatref.engine.verdict import Span


@dataclass(frozen=True, slots=True)
class Rewrite:
    pattern: re.Pattern[str]
    replacement: str | Callable[[re.Match[str]], str]
    disguise: str = ""  # Set when a change means that the writer hid something.
    only_if: re.Pattern[str] | None = None  # A cheaper pattern that every text worth rewriting matches.

    def apply(self, text: str) -> str:
        if self.only_if and not self.only_if.search(text):
            return text
        return self.pattern.sub(self.replacement, text)

    def track(self, text: str, origins: list[Span]) -> tuple[str, list[Span]]:
        if self.only_if and not self.only_if.search(text):
            return text, origins
        pieces: list[str] = []
        moved: list[Span] = []
        position = 0
        for match in self.pattern.finditer(text):
            start, end = match.span()
            new = self.replacement(match) if callable(self.replacement) else match.expand(self.replacement)
            pieces += text[position:start], new
            moved += origins[position:start]
            kept = match[0].find(new)
            if kept >= 0:
                moved += origins[start + kept : start + kept + len(new)]
            else:
                moved += [(origins[start][0], origins[end - 1][1])] * len(new)
            position = end
        return "".join(pieces) + text[position:], moved + origins[position:]
