"""Word sense: violence in a game, or against a person."""

from chatref.engine.labels import Label
from chatref.engine.lexicons import Role
from chatref.engine.lim.targeting import GAME_TERMS
from chatref.engine.reading import Reading
from chatref.engine.ruling import Finding, Ruling
from chatref.engine.verdict import Certainty

_LEAST_SEVERITY = 0.05  # Under this, the models have read the whole sentence as harmless and are believed.


def paper(ruling: Ruling) -> Finding | None:
    reading = ruling.reading
    for verb in reading.hits(Role.VIOLENCE):
        for at in reading.after(verb):
            extent = (reading.extent(verb)[0], reading.words[at].end)
            if reading.is_a(at, Role.SECOND_PERSON):
                return Finding("person", extent, label=Label.THREAT)
            if reading.is_a(at, *GAME_TERMS):
                return Finding("game_object", extent, label=Label.NON_TOXIC)
    return None


def check(ruling: Ruling) -> Finding | None:
    reading = ruling.reading
    for hit in reading.hits(Role.GOADING, Role.DEATH_WISH):
        believed = ruling.score.severity < _LEAST_SEVERITY and ruling.label is Label.NON_TOXIC
        if not reading.negated(hit) and not (believed and len(reading.tokens) > hit.end - hit.start + 3):
            # Hate that the models would punish stays theirs: relabelling it would lower it to review.
            label = ruling.label if ruling.punishable else Label.THREAT
            return Finding(hit.role.value, reading.extent(hit), label=label)
    if ruling.punishable and about_play(reading):
        play = reading.hits(Role.PLAY)[0]
        if ruling.label is Label.THREAT or (ruling.label is Label.HATE and reading.has(Role.VIOLENCE)):
            return Finding("about_play", reading.extent(play), at_most=Certainty.UNSURE)
    return None


def about_play(reading: Reading) -> bool:
    """There is talk of play, which is not denied, and none of life outside it."""
    play = reading.hits(Role.PLAY)
    denied = any(reading.is_a(at, Role.NEGATION) for hit in play for at in range(hit.start - 3, hit.start))
    return bool(play) and not denied and not reading.has(Role.REAL_LIFE, Role.SLURS)
