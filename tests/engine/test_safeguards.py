import pytest

from chatref import Entry, GuildContext, Label, Request
from chatref.engine.request import Precedent
from tests.support.models import engine_with, step

THREAT = {"threat": 0.97}


def test_distress_is_flagged_even_when_the_scout_clears_it_and_is_never_punished():
    verdict = engine_with({"kill": THREAT}, scout_says=20).classify(
        "honestly i am going to kill myself tonight"
    )
    assert (verdict.label, verdict.flags) == ("non_toxic", ("self_harm",))
    assert step(verdict, "self_harm").words == "going to kill myself"


def test_the_models_can_see_distress_in_other_words():
    assert "self_harm" in engine_with({"": {"self_harm": 0.9}}).classify("nothing matters any more").flags


def test_a_threat_beside_distress_is_still_judged():
    verdict = engine_with({"stab you": THREAT}).classify("i will stab you. i wanna kill myself")
    assert (verdict.label, verdict.certainty, "self_harm" in verdict.flags) == ("threat", "sure", True)


def test_dying_in_a_game_is_no_distress():
    assert engine_with({}).classify("gonna kill myself to respawn").flags == ()


@pytest.mark.parametrize(
    ("text", "certainty"),
    [
        ('someone wrote "i will stab you" in my dms', "unsure"),
        ("he said he will stab you", "unsure"),
        ('he said "hello" so i will stab you', "sure"),
        ("he said no. i will stab you", "sure"),
        ('"i will stab you"', "sure"),
    ],
)
def test_only_the_reported_part_is_spared(text, certainty):
    assert engine_with({"stab you": THREAT}).classify(text).certainty == certainty


def test_an_allowed_phrase_excuses_nothing_else():
    engine = engine_with({"death squad": THREAT, "stab you": THREAT})
    guild = GuildContext(entries=(Entry("Death Squad", "allow"),))
    allowed, other = engine.classify_many(
        ["death squad meets at 8", "death squad will stab you"], guild=guild
    )
    assert (allowed.label, step(allowed, "allow").words, other.label) == (
        "non_toxic",
        "death squad",
        "threat",
    )
    assert engine.classify("death squad meets at 8").label == "threat"


@pytest.mark.parametrize("text", ["you are a snarfle", "S N A R F L E", "nice 🐸"])
def test_a_denied_term_is_caught_even_when_the_scout_clears_it(text):
    guild = GuildContext(entries=(Entry("snarfle", "deny", Label.HATE), Entry("🐸", "deny", Label.HATE)))
    verdict = engine_with({}, scout_says=20).classify(text, guild=guild)
    assert (verdict.label, verdict.certainty) == ("hate", "sure")


def test_a_mild_deny_entry_does_not_soften_a_threat():
    guild = GuildContext(entries=(Entry("snarfle", "deny", Label.INSULT),))
    assert engine_with({"": THREAT}).classify("die snarfle", guild=guild).label == "threat"


def test_a_precedent_decides_and_cites_its_case():
    dismissed, confirmed = engine_with({"stab": THREAT}).judge(
        [
            Request("stab stab", precedent=Precedent(Label.NON_TOXIC, 7)),
            Request("nice house", precedent=Precedent(Label.THREAT, 8)),
        ]
    )
    assert (dismissed.label, dismissed.certainty) == ("non_toxic", "none")
    assert (confirmed.label, confirmed.certainty) == ("threat", "unsure")
    assert step(confirmed, "precedent").statistic == {"case": 8}


def test_a_reclaimed_slur_is_not_punished_and_the_guild_chooses_what_follows():
    engine, text = engine_with({"": {"hate": 0.97}}), "i am a proud faggot and i love my life"
    review, allow = (
        engine.classify(text, guild=GuildContext(reclaimed=mode)) for mode in ("review", "allow")
    )
    assert "not_an_attack" in review.flags
    assert review.certainty in ("none", "unsure")
    assert allow.label == "non_toxic"


def test_a_claim_to_belong_excuses_no_attack():
    verdict = engine_with({"": {"hate": 0.97}}).classify("as a gay man, you faggots are disgusting")
    assert (verdict.certainty, step(verdict, "reclaimed").reason) == ("sure", "attack")
