"""The text as a reader sees it. Training and inference share this one function."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property

from chatref.engine.cleaning import characters, markup, spelling
from chatref.engine.cleaning.rewrite import Rewrite
from chatref.engine.verdict import Span

_REWRITES: tuple[Rewrite, ...] = (
    *characters.REWRITES,
    *markup.REWRITES,
    characters.LOOK_ALIKES,
    *spelling.REWRITES,
)
_BEYOND_PLAIN = re.compile(r"[^a-z0-9 ,.'!?()]")  # Without one of these, only the spelling can need work.
_PUNCTUATION = re.compile(r"[!-)+-/:-?\[-`{-~]+")
_REPEATED_PAIR = re.compile(r"([^\W\d]{2})\1{2,}")


@dataclass(frozen=True)
class Cleaned:
    original: str
    text: str
    disguises: tuple[str, ...]  # The kinds of disguise that were undone.

    def locate(self, start: int, end: int) -> Span:
        """Where a non-empty slice of the cleaned text stands in the original message."""
        origins = self._origins
        return origins[start][0], origins[end - 1][1]

    @cached_property
    def _origins(self) -> list[Span]:
        # Few messages need spans, so the rewrites are replayed with offsets only on demand.
        text = _lower(self.original)
        origins = [(index, index + 1) for index in range(len(text))]
        for rewrite in _REWRITES:
            text, origins = rewrite.track(text, origins)
        return origins


def clean(message: str) -> Cleaned:
    text = _lower(message)
    disguises = []
    for rewrite in _REWRITES if _BEYOND_PLAIN.search(text) else spelling.REWRITES:
        before, text = text, rewrite.apply(text)
        if rewrite.disguise and text != before:
            disguises.append(rewrite.disguise)
    return Cleaned(message, text, tuple(dict.fromkeys(disguises)))


def fingerprint(message: str) -> str:
    """A hash that is the same for the same words. Guilds' precedents are stored under it."""
    return digest(clean(message).text).hex()


def digest(cleaned: str) -> bytes:
    """Hash cleaned text without its punctuation and lengthening: "hahaha!" is "haha"."""
    words = _PUNCTUATION.sub(" ", cleaned.replace("'", "")).split()
    key = _REPEATED_PAIR.sub(r"\1\1", " ".join(words)) or cleaned
    return hashlib.blake2b(key.encode(), digest_size=16).digest()


def _lower(text: str) -> str:
    # The Turkish capital is the one letter whose lower case is longer, which would shift every offset.
    return text.replace("İ", "i").lower()
