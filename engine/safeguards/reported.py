"""A member who quotes abuse to report it is not punished for the quotation."""

import re

from chatref.engine.lexicons import Role
from chatref.engine.reading import Reading
from chatref.engine.ruling import Finding, Ruling
from chatref.engine.verdict import Certainty, Flag, Span

_QUOTATION = re.compile(r""""[^"]++"|(?<!\w)'(?:[^']|(?<=\w)'(?=\w)){1,200}+'(?!\w)""")
_SENTENCE_END = re.compile(r"[.!?;]|, | (?:so|but|now|then) (?:i|im|i'm|i'll|we)\b|$")


def check(ruling: Ruling) -> Finding | None:
    reading = ruling.reading
    if not (ruling.label.severe or reading.has(Role.DENIED)) or not reading.has(Role.REPORTING):
        return None
    reports = _reports(reading)
    rest = ruling.knowledge.rescore(reading.rewritten(dict.fromkeys(reports, "something")))
    if ruling.grade(rest)[1] in (Certainty.LIKELY, Certainty.SURE) and rest.severity >= ruling.review_at:
        return None
    # Anyone can put "he said" before a threat, so a moderator still sees it.
    return Finding("reported", reports[0], at_most=Certainty.UNSURE, flag=Flag.REPORTED_SPEECH)


def _reports(reading: Reading) -> list[Span]:
    """What stands in quotation marks, or else what follows each reporting verb in its sentence."""
    text = reading.cleaned.text
    if quotations := [match.span() for match in _QUOTATION.finditer(text)]:
        return quotations
    reports: list[Span] = []
    for hit in reading.hits(Role.REPORTING):
        verb, start = reading.extent(hit)
        if not reports or start > reports[-1][1]:
            end = _SENTENCE_END.search(text, min(start + 2, len(text)))
            reports.append((start + 1, end.start()) if end and end.start() > start + 1 else (verb, start))
    return reports
