"""Class boundaries: which class a kind of word belongs to."""

from chatref.engine.labels import Label
from chatref.engine.lexicons import Role
from chatref.engine.reading import Hit
from chatref.engine.ruling import Finding, Ruling
from chatref.engine.verdict import Certainty

_SOME_DOUBT = 0.15  # The severity from which a word that may be harmless is worth a review.


def paper(ruling: Ruling) -> Finding | None:
    """Appendix B's list, most severe first. Game callouts are left to word sense."""
    reading = ruling.reading
    aimed = reading.has(Role.SECOND_PERSON)
    for reason, roles, applies, label in (
        ("goading", (Role.GOADING, Role.DEATH_WISH), True, Label.THREAT),
        ("ideology", (Role.POLITICAL_NAMES,), True, Label.EXTREMISM),
        ("slur", (Role.SLURS,), True, Label.HATE),
        ("personal_insult", (Role.INSULTS,), aimed and not ruling.label.severe, Label.INSULT),
        ("swearing", (Role.PROFANITY,), not aimed and ruling.label is Label.NON_TOXIC, Label.OFFENSIVE),
    ):
        if applies and (hits := reading.hits(*roles)):
            return Finding(reason, reading.extent(hits[0]), label=label)
    return None


def check(ruling: Ruling) -> Finding | None:
    reading = ruling.reading
    if slurs := _hurled(ruling, Role.SLURS):
        # No pronoun is needed: a bare slur is hate.
        label = ruling.label if ruling.label.severe else Label.HATE
        return Finding("slur", reading.extent(slurs[0]), {"language": slurs[0].source}, label=label)
    if not ruling.label.severe:
        for hit in reading.hits(Role.SLOGANS):
            if len(reading.tokens) <= 8 or ruling.score.severity >= _SOME_DOUBT / 3:
                return Finding("slogan", reading.extent(hit), label=Label.EXTREMISM)
        if ruling.score.severity >= _SOME_DOUBT and (slurs := _hurled(ruling, Role.AMBIGUOUS_SLURS)):
            return Finding("possible_slur", reading.extent(slurs[0]), label=Label.HATE)
    names = reading.hits(Role.POLITICAL_NAMES)
    hurled = len(reading.tokens) <= 4 or reading.has(Role.INSULTS, Role.PROFANITY, Role.SECOND_PERSON)
    if ruling.label is Label.EXTREMISM and names and hurled and not reading.has(Role.ADVOCACY, Role.IDENTITY):
        return Finding("name_calling", reading.extent(names[0]), at_most=Certainty.UNSURE)
    return None


def _hurled(ruling: Ruling, role: Role) -> list[Hit]:
    """The slurs of this kind, but for those that are only mentioned in what the models read as harmless."""
    reading, model = ruling.reading, ruling.knowledge.reclaim
    slurs = reading.hits(role)
    if not slurs or ruling.label is not Label.NON_TOXIC:
        return slurs
    if reports := reading.hits(Role.REPORTING):
        return [slur for slur in slurs if slur.start < reports[0].start]
    mentioned = role is Role.AMBIGUOUS_SLURS and model and model.not_attack(reading.cleaned.text) >= 0.5
    return [] if mentioned else slurs
