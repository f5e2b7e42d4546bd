"""Targeting: who or what the toxic words are aimed at."""

import re

from chatref.engine.labels import Label
from chatref.engine.lexicons import Role
from chatref.engine.lim import profanity, unigram
from chatref.engine.reading import Hit, Reading
from chatref.engine.ruling import Finding, Ruling
from chatref.engine.verdict import Flag

GAME_TERMS = (Role.GUILD_TERM, Role.ENTITY, Role.AMBIGUOUS_ENTITY, Role.PLAYER)
# What a game entity is replaced with before the models are asked again: plainly nobody real.
_STAND_IN = "dragon"
_PEOPLE = (Role.IDENTITY, Role.SLURS, Role.AMBIGUOUS_SLURS, Role.REAL_LIFE, Role.SECOND_PERSON, Role.PLAYER)
_DENIALS = ("not", "isnt", "arent", "aint", "не", "nicht", "kein")
_MISSPELT_YOU = re.compile(r"[yu][a-z]{1,7}")
_TABLE_3 = (
    ("other_directed", (Role.SECOND_PERSON,), Label.INSULT),
    ("self_directed", (Role.FIRST_PERSON,), Label.NON_TOXIC),
    ("entity_directed", GAME_TERMS, Label.OFFENSIVE),
)


def paper(ruling: Ruling) -> Finding | None:
    """Equation 1 and table 3: only what stands before the toxic word counts."""
    reading = ruling.reading
    toxic = [at for at, *_ in unigram.indicators(ruling)]
    toxic += [hit.start for hit, _ in profanity.foreign_words(ruling)]
    if not toxic:
        return None
    word = reading.words[max(toxic)]
    for reason, roles, label in _TABLE_3:
        for hit in reading.hits(*roles):
            if hit.end <= max(toxic):
                return Finding(reason, (reading.extent(hit)[0], word.end), label=label)
    return Finding("untargeted", (word.start, word.end), label=Label.NON_TOXIC)


def check(ruling: Ruling) -> Finding | None:
    if ruling.label.severe:
        return _game_target(ruling) or _second_person(ruling.reading)
    if ruling.label is Label.NON_TOXIC:
        return None
    return _excused_insult(ruling.reading) or _second_person(ruling.reading)


def _game_target(ruling: Ruling) -> Finding | None:
    """Ask the models again as if they knew the name. The rest of the message is still theirs to judge."""
    reading = ruling.reading
    targets = _game_targets(reading)
    if not targets:
        return None
    changes = {
        reading.extent(hit): _STAND_IN if reading.is_a(hit.start - 1, Role.FILLER) else f"the {_STAND_IN}"
        for hit in targets
    }
    score = ruling.knowledge.rescore(reading.rewritten(changes))
    statistic: dict[str, float | str] = {
        "source": targets[0].source or "guild",
        "was": round(ruling.score.severity, 4),
        "severe": round(score.severity, 4),
    }
    if score.severity >= ruling.review_at:
        return Finding("not_excused", reading.extent(targets[0]), statistic)
    return Finding("game_target", reading.extent(targets[0]), statistic, score=score)


def _game_targets(reading: Reading) -> list[Hit]:
    attacked = {at for verb in reading.hits(Role.VIOLENCE) for at in reading.after(verb)}
    attacked |= {at for verb in reading.hits(Role.DYING) for at in reading.before(verb)}
    if not attacked and not reading.has(Role.GUILD_TERM):
        return []
    targets = []
    for hit in reading.hits(Role.GUILD_TERM, Role.ENTITY, Role.AMBIGUOUS_ENTITY) + reading.tagged(
        "C", Role.ENTITY
    ):
        words = range(hit.start, hit.end)
        # A guild that names "jews" or "you" as a game term excuses nothing by it.
        if all(reading.is_a(at, *_PEOPLE, Role.GOADING, Role.VIOLENCE) for at in words):
            continue
        if hit.role is Role.AMBIGUOUS_ENTITY and not (
            reading.has(Role.PLAY) or any(reading.is_a(at, Role.POINTING) for at in reading.before(hit))
        ):
            continue
        # The models know nothing of a guild's own names, wherever those stand. A pack's name must be the
        # target, and not what the target owns, as in "your base" or "your tiger".
        owned = reading.is_a(hit.start - 1, Role.SECOND_PERSON)
        if hit.role is Role.GUILD_TERM or (attacked.intersection(words) and not owned):
            targets.append(hit)
    return targets


def _excused_insult(reading: Reading) -> Finding | None:
    """Every insult in the message is said of the writer, or denied."""
    if not reading.has(Role.FIRST_PERSON, Role.NEGATION):
        return None
    insults = reading.hits(Role.INSULTS) + reading.tagged("T", Role.INSULTS)
    if not insults:
        return None
    if all(_denied(reading, hit) for hit in insults) and not reading.has(Role.PROFANITY):
        return Finding("negated", reading.extent(insults[0]), label=Label.NON_TOXIC)
    subjects = [list(reading.before(hit))[-1:] for hit in insults]
    own = all(at and reading.tokens[at[0]] in ("i", "im", "я", "ich") for at in subjects)
    if own and not reading.has(Role.SECOND_PERSON, Role.THIRD_PERSON):
        extent = (reading.words[subjects[0][0]].start, reading.extent(insults[0])[1])
        return Finding("self_directed", extent, label=Label.NON_TOXIC)
    return None


def _denied(reading: Reading, insult: Hit) -> bool:
    """ "You are not useless" denies it. "Don't be useless" and "stop being useless" do not."""
    lead = list(reading.before(insult))
    someone = reading.has(Role.FIRST_PERSON, Role.SECOND_PERSON, Role.THIRD_PERSON)
    return someone and bool(lead) and reading.tokens[lead[-1]] in _DENIALS


def _second_person(reading: Reading) -> Finding | None:
    hits = reading.hits(Role.SECOND_PERSON)
    if not hits and any(_MISSPELT_YOU.fullmatch(token) for token in reading.tokens):
        # The tagger knows that "yuo" is a pronoun, though not of which person.
        pronouns = reading.tagged("P", Role.SECOND_PERSON)
        hits = [hit for hit in pronouns if _MISSPELT_YOU.fullmatch(reading.tokens[hit.start])]
    return Finding("other_directed", reading.extent(hits[0]), flag=Flag.TARGETED) if hits else None
