"""Multilingual profanity that the members missed: listed by language, or mined from the corpus."""

from chatref.engine.labels import Label
from chatref.engine.lexicons import Role
from chatref.engine.reading import Hit
from chatref.engine.ruling import Finding, Ruling

_LEAST_DOUBT = 0.2  # The default form needs the models to give toxicity at least this much.


def foreign_words(ruling: Ruling) -> list[tuple[Hit, dict[str, float | str]]]:
    reading, statistics = ruling.reading, ruling.knowledge.statistics
    listed = reading.hits(Role.PROFANITY, Role.INSULTS, Role.SLURS)
    mined = [
        Hit(at, at + 1, Role.PROFANITY, statistics.mined[token])
        for at, token in enumerate(reading.tokens)
        if token in statistics.mined
    ]
    found = []
    for hit in (*listed, *mined):
        if hit.source == "English":
            continue
        statistic: dict[str, float | str] = {"language": hit.source}
        # Where the corpus knows the word, the corpus must agree with the list.
        if counts := statistics.words.get(reading.tokens[hit.start]):
            share = 1 - counts[0] / sum(counts)
            if share < ruling.knowledge.settings.profanity_precision:
                continue
            statistic |= {"share": round(share, 3), "seen": sum(counts)}
        found.append((hit, statistic))
    return found


def paper(ruling: Ruling) -> Finding | None:
    if ruling.label is not Label.NON_TOXIC or not (found := foreign_words(ruling)):
        return None
    hit, statistic = found[0]
    at_a_player = hit.role is not Role.PROFANITY or ruling.reading.has(Role.SECOND_PERSON, Role.PLAYER)
    return Finding(
        "counted" if "seen" in statistic else "listed",
        ruling.reading.extent(hit),
        statistic,
        label=Label.INSULT if at_a_player else Label.OFFENSIVE,
    )


def check(ruling: Ruling) -> Finding | None:
    return paper(ruling) if ruling.share(Label.NON_TOXIC) <= 1 - _LEAST_DOUBT else None
