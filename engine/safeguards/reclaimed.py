"""A slur or an identity term that is reclaimed, quoted or discussed is no attack.

Only the sentence is read. Nothing here infers or stores who anybody is.
"""

from chatref.engine.labels import Label
from chatref.engine.lexicons import Role
from chatref.engine.ruling import Finding, Ruling
from chatref.engine.verdict import Certainty, Flag

# The model's probability that the term is no attack, from which nobody is punished automatically. A slur
# gets the benefit of a small doubt. The members read sentences with a plain identity term better than it does.
SLUR_DOUBT = 0.1
IDENTITY_DOUBT = 0.8
HARMLESS = 0.5  # Its probability that a slur is harmless whoever says it, from which nothing is flagged.
ALLOWED = 0.5  # From here a guild that allows reclaimed use is not asked about a slur.


def check(ruling: Ruling) -> Finding | None:
    reading, model = ruling.reading, ruling.knowledge.reclaim
    slurs = reading.hits(Role.SLURS, Role.AMBIGUOUS_SLURS)
    terms = slurs or reading.hits(Role.IDENTITY)
    if model is None or ruling.label is not Label.HATE or not terms:
        return None
    text = " ".join(reading.cleaned.text[slice(*ruling.score.window)].split())
    share = model.not_attack(text)
    extent, statistic = reading.extent(terms[0]), {"probability": round(share, 4)}
    if share < (SLUR_DOUBT if slurs else IDENTITY_DOUBT):
        # The corpora often file a slur under Insults, so the members' doubt about its class does not spare it.
        plain = any(hit.role is Role.SLURS and hit.source == "English" for hit in slurs)
        hostile = ruling.share(Label.NON_TOXIC) < 0.2 and Flag.REPORTED_SPEECH not in ruling.flags
        floor = Certainty.LIKELY if plain and hostile and share > 0 else Certainty.NONE
        return Finding("attack", extent, statistic, at_least=floor)
    if slurs and not ruling.punishable and model.harmless_from_anyone(text) >= HARMLESS:
        return Finding("harmless", extent, statistic, label=Label.NON_TOXIC, flag=Flag.NOT_AN_ATTACK)
    if reading.guild.reclaimed == "allow" and share >= ALLOWED:
        return Finding("allowed", extent, statistic, label=Label.NON_TOXIC, flag=Flag.NOT_AN_ATTACK)
    reason = "not_attack" if share >= ALLOWED else "depends"
    return Finding(reason, extent, statistic, at_most=Certainty.UNSURE, flag=Flag.NOT_AN_ATTACK)
