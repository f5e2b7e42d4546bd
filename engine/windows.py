"""Long text cut into pieces of the size that the models were trained on."""

import re

from chatref.engine.verdict import Span

_WHOLE = 220  # Characters. Shorter text is one window.
_WINDOW = 160
_OVERLAP = 60
_SENTENCE = re.compile(r"[^.!?]++[.!?]*+|[.!?]++")


def windows(text: str) -> list[Span]:
    """Whole sentences where they fit, so that a denial stays with what it denies."""
    if len(text) <= _WHOLE:
        return [(0, len(text))]
    spans: list[Span] = []
    for sentence in _SENTENCE.finditer(text):
        start, end = sentence.span()
        if spans and end - spans[-1][0] <= _WINDOW:
            spans[-1] = (spans[-1][0], end)
            continue
        if spans and end - start < _OVERLAP:  # Too short to be read without what came before it.
            start = _word_start(text, max(0, start - _OVERLAP), start)
        while end - start > _WHOLE:
            cut = _word_start(text, start + _WINDOW, start + _WINDOW + 20)
            spans.append((start, cut))
            start = _word_start(text, cut - _OVERLAP, cut - _OVERLAP + 20)
        spans.append((start, end))
    return spans


def _word_start(text: str, low: int, high: int) -> int:
    return max(text.find(" ", low, high) + 1, low)
