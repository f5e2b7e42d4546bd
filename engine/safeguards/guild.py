"""A guild's allow and deny entries, and its moderators' decisions on the same words."""

from chatref.engine.labels import LABELS, Label
from chatref.engine.lexicons import Role
from chatref.engine.reading import Hit, Reading
from chatref.engine.ruling import Finding, Ruling
from chatref.engine.verdict import Certainty, Flag


def allowed(reading: Reading) -> list[Hit]:
    """The phrases to blank out before judging. One that is part of a denied phrase stays."""
    if not reading.has(Role.ALLOWED):
        return []
    return [
        hit
        for hit in reading.hits(Role.ALLOWED)
        if not all(reading.is_a(at, Role.DENIED) for at in range(hit.start, hit.end))
    ]


def denied(ruling: Ruling) -> Finding | None:
    hits = ruling.reading.hits(Role.DENIED)
    if not hits:
        return None
    hit = max(hits, key=lambda hit: LABELS.index(Label(hit.source)))
    label, extent = Label(hit.source), ruling.reading.extent(hit)
    graver = LABELS.index(ruling.label) > LABELS.index(label)
    if ruling.label.severe and graver and (ruling.punishable or not label.severe):
        return Finding("outweighed", extent, {"class": label})
    reported = Flag.REPORTED_SPEECH in ruling.flags
    return Finding("denied", extent, label=label, at_least=Certainty.UNSURE if reported else Certainty.SURE)


def precedent(ruling: Ruling) -> Finding | None:
    decided = ruling.reading.request.precedent
    if decided is None:
        return None
    # The same words can mean something else from another member, so a precedent alone only asks for review.
    reason = "confirmed" if decided.label.severe else "dismissed"
    return Finding(reason, statistic={"case": decided.case}, label=decided.label)
