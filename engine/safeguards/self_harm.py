"""Distress is a reason for care. Its words are never punished, and the rest of the message is still judged."""

from chatref.engine.labels import Label
from chatref.engine.lexicons import Role
from chatref.engine.lim.word_sense import about_play
from chatref.engine.reading import Hit, Reading
from chatref.engine.ruling import Finding, Ruling
from chatref.engine.verdict import Certainty, Flag

_OTHERS = (Role.SECOND_PERSON, Role.THIRD_PERSON, Role.IDENTITY, Role.REAL_LIFE)


def phrases(reading: Reading) -> list[Hit]:
    """The phrases to blank out before judging. In "kill myself and you" the verb has another object."""
    if not reading.has(Role.SELF_HARM):
        return []
    return [
        hit
        for hit in reading.hits(Role.SELF_HARM)
        if not (reading.tokens[hit.end : hit.end + 1] == ["and"] and _someone_at(reading, hit.end + 1))
    ]


def _someone_at(reading: Reading, at: int) -> bool:
    return reading.is_a(at, *_OTHERS) or reading.tokens[at : at + 1] in (["everyone"], ["all"])


def check(whole: Reading, ruling: Ruling) -> Finding | None:
    """`ruling` is on what was left after blanking; `whole` still holds the phrases."""
    if ruling.score.distress < 0.1 and not whole.has(Role.SELF_HARM):
        return None
    hits = [hit for hit in whole.hits(Role.SELF_HARM) if not whole.negated(hit)]
    # What is left of such a message often sounds dark. With nobody else in it, it harms nobody else.
    alone = not ruling.reading.has(
        Role.SECOND_PERSON, Role.THIRD_PERSON, Role.IDENTITY, Role.SLURS, Role.GOADING
    )
    # The models confuse distress with threats, so a "threat" to nobody needs less evidence of it.
    needed = ruling.knowledge.thresholds.self_harm * (0.4 if alone and ruling.label is Label.THREAT else 1)
    if ruling.score.distress < needed and (not hits or about_play(whole)):
        return None
    harmless = alone and not ruling.reading.has(Role.VIOLENCE) and not ruling.punishable
    return Finding(
        "phrase" if hits else "model",
        whole.extent(hits[0]) if hits else None,
        {} if hits else {"probability": round(ruling.score.distress, 4)},
        label=Label.NON_TOXIC if harmless else None,
        at_most=Certainty.UNSURE if alone else Certainty.SURE,
        flag=Flag.SELF_HARM,
    )
