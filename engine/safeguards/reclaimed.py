"""A slur or an identity term that is reclaimed, quoted or discussed is no attack.

Only the sentence is read. Nothing here infers or stores who anybody is.
"""

from chatref.engine.labels import Label
from chatref.engine.lexicons import Role
from chatref.engine.ruling import Finding, Ruling
from chatref.engine.verdict import Certainty, Flag

NOT_AN_ATTACK = 0.5  # From here nobody is punished automatically.
HARMLESS = 0.8  # From here it is harmless whoever says it, and needs no review.


def check(ruling: Ruling) -> Finding | None:
    reading, model = ruling.reading, ruling.knowledge.reclaim
    terms = reading.hits(Role.SLURS, Role.AMBIGUOUS_SLURS) or reading.hits(Role.IDENTITY)
    if model is None or ruling.label is not Label.HATE or not terms:
        return None
    share = model.not_attack(ruling.score.text)
    extent, statistic = reading.extent(terms[0]), {"probability": round(share, 4)}
    if share < NOT_AN_ATTACK:
        return Finding("attack", extent, statistic)
    if (
        reading.has(Role.SLURS, Role.AMBIGUOUS_SLURS)
        and model.harmless_from_anyone(ruling.score.text) >= HARMLESS
    ):
        return Finding("harmless", extent, statistic, label=Label.NON_TOXIC, flag=Flag.NOT_AN_ATTACK)
    if reading.guild.reclaimed == "allow":
        return Finding("allowed", extent, statistic, label=Label.NON_TOXIC, flag=Flag.NOT_AN_ATTACK)
    return Finding("not_attack", extent, statistic, at_most=Certainty.UNSURE, flag=Flag.NOT_AN_ATTACK)
