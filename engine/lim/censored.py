"""Censored-text recovery: a game term beside a word that a game's own filter starred out."""

from dataclasses import replace

from chatref.engine.labels import Label
from chatref.engine.lim.targeting import GAME_TERMS
from chatref.engine.ruling import Finding, Ruling


def paper(ruling: Ruling) -> Finding | None:
    reading = ruling.reading
    for hit in reading.hits(*GAME_TERMS):
        if reading.tokens[hit.end : hit.end + 1] == ["***"]:
            return Finding(
                "censored", (reading.extent(hit)[0], reading.words[hit.end].end), label=Label.NON_TOXIC
            )
    return None


def check(ruling: Ruling) -> Finding | None:
    """Stars hide a swear word, so they are not harmless; but with only game terms they prove nothing severe."""
    reading = ruling.reading
    if not ruling.label.severe or not (finding := paper(ruling)):
        return None
    if all(token == "***" or reading.is_a(at, *GAME_TERMS) for at, token in enumerate(reading.tokens)):
        return replace(finding, label=Label.OFFENSIVE)
    return None
