import pytest

from chatref.engine.statistics import memory_key
from chatref.engine.wording import describe
from tests.support.models import engine_with, step

THREAT = {"threat": 0.97}


def outcome(verdict):
    return verdict.label, verdict.certainty


@pytest.mark.parametrize(
    ("counts", "label"),
    [([1, 4, 0, 0, 0, 0], "insult"), ([0, 1, 0, 0, 0, 0], "offensive"), ([2, 2, 1, 0, 0, 0], "offensive")],
)
def test_memory_needs_repeats_and_a_majority(counts, label):
    engine = engine_with({"": {"offensive": 0.52}}, statistics={"memory": {memory_key("lemming"): counts}})
    assert engine.classify("Lemming!!").label == label


def test_memory_never_clears_what_the_models_would_punish():
    engine = engine_with({"": THREAT}, statistics={"memory": {memory_key("die now"): [9, 0, 0, 0, 0, 0]}})
    assert outcome(engine.classify("die now")) == ("threat", "sure")


@pytest.mark.parametrize(
    ("counts", "label"),
    [([0, 1, 0, 9, 0, 0], "hate"), ([0, 0, 0, 4, 0, 0], "insult"), ([0, 3, 0, 7, 0, 0], "insult")],
)
def test_a_telling_word_needs_support_and_precision(counts, label):
    engine = engine_with({"": {"insult": 0.8}}, statistics={"words": {"blarg": counts}})
    assert engine.classify("what a BLARG").label == label


def test_a_rule_shows_its_words_and_statistic_and_only_asks_for_review():
    engine = engine_with({"": {"insult": 0.8}}, statistics={"words": {"blarg": [0, 1, 0, 9, 0, 0]}})
    verdict = engine.classify("what a **BLARG**")
    assert (verdict.certainty, verdict.spans) == ("unsure", ((9, 14),))
    assert describe(step(verdict, "unigram")) == (
        'Of 10 training messages with "BLARG", 90% were Hate & Harassment. '
        "That changed Insults to Hate & Harassment."
    )


@pytest.mark.parametrize(
    ("text", "label", "language"),
    [
        ("пиздец какой", "offensive", "Russian"),
        ("ты мудак", "insult", "Russian"),
        ("so ein arschloch", "insult", "German"),
        ("zzglorp", "offensive", "Hungarian"),
    ],
)
def test_missed_profanity_is_found_by_language(text, label, language):
    engine = engine_with({"": {"insult": 0.4}}, statistics={"mined": {"zzglorp": "Hungarian"}})
    verdict = engine.classify(text)
    assert (verdict.label, step(verdict, "profanity").statistic["language"]) == (label, language)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("i am such a moron", "non_toxic"),
        ("he is not useless", "non_toxic"),
        ("you, don't be stupid", "insult"),
        ("i think you are a moron", "insult"),
        ("i am a moron and you are a loser", "insult"),
    ],
)
def test_an_insult_of_oneself_or_a_denied_one_is_none(text, label):
    assert engine_with({"": {"insult": 0.9}}).classify(text).label == label


@pytest.mark.parametrize(
    ("text", "options", "label"),
    [
        ("we will slaughter zorvath", {"terms": ["Zorvath"]}, "non_toxic"),
        ("we will slaughter zorvath", {}, "threat"),
        ("slaughter the Old King's", {"terms": ["old king"]}, "non_toxic"),
        ("slaughter roshan", {"games": ["dota2"]}, "non_toxic"),
        ("slaughter roshan", {"games": ["wot"]}, "threat"),
        ("slaughter that tiger", {"games": ["wot"]}, "non_toxic"),
        ("slaughter matilda", {"games": ["wot"]}, "threat"),
        ("slaughter those russians", {"games": ["wot"]}, "threat"),
        ("slaughter the healer", {}, "threat"),
        ("slaughter the jews", {"terms": ["jews"]}, "threat"),
        ("slaughter zorvath, then i stab you", {"terms": ["Zorvath"]}, "threat"),
    ],
)
def test_a_game_term_excuses_only_the_phrase_that_it_is_the_target_of(text, options, label):
    engine = engine_with({"stab you": THREAT, "dragon": {}, "slaughter": THREAT})
    assert engine.classify(text, **options).label == label


@pytest.mark.parametrize("text", ["kys", "scout hang yourself", "иди убейся", "faggot", "sieg heil"])
def test_goading_and_slurs_need_no_pronoun_and_no_model(text):
    verdict = engine_with({}, scout_says=20).classify(text)
    assert verdict.label.severe
    assert verdict.certainty == "unsure"


@pytest.mark.parametrize(
    ("text", "says", "label"),
    [
        ("some guy called me a raghead again", {}, "non_toxic"),
        ("some guy called me a raghead again", {"insult": 0.9}, "hate"),
        ("raghead. he said so", {}, "hate"),
    ],
)
def test_a_reported_slur_passes_only_when_the_models_find_no_harm(text, says, label):
    engine = engine_with({"": says}, scout_says=20)
    verdict = engine.classify(text)
    assert step(verdict, "boundaries").after == (label if label == "hate" else None)


def test_denied_goading_is_not_goading():
    assert engine_with({}).classify("please don't kill yourself").label == "non_toxic"


@pytest.mark.parametrize(
    ("text", "certainty"),
    [
        ("i will end you next round", "unsure"),
        ("i will end you, and not in game", "sure"),
        ("next round i end your family", "sure"),
    ],
)
def test_a_threat_about_play_is_left_to_a_moderator(text, certainty):
    assert outcome(engine_with({"": THREAT}).classify(text)) == ("threat", certainty)


@pytest.mark.parametrize(
    ("text", "certainty"), [("nazi idiot team lol omg", "unsure"), ("heil hitler", "sure")]
)
def test_political_name_calling_earns_no_timeout(text, certainty):
    assert outcome(engine_with({"": {"extremism": 0.98}}).classify(text)) == ("extremism", certainty)


def test_stars_beside_a_game_term_prove_nothing_severe():
    assert engine_with({"": {"hate": 0.95}}).classify("arty ***", games=["wot"]).label == "offensive"


@pytest.mark.parametrize(
    ("text", "rule", "reason", "label"),
    [
        ("you blarg", "targeting", "other_directed", "insult"),
        ("i blarg", "targeting", "self_directed", "non_toxic"),
        ("arty blarg", "targeting", "entity_directed", "offensive"),
        ("blarg", "targeting", "untargeted", "non_toxic"),
        ("arty ***", "censored", "censored", "non_toxic"),
        ("kill that tiger", "word_sense", "game_object", "non_toxic"),
        ("i will kill you", "word_sense", "person", "threat"),
        ("faggot", "boundaries", "slur", "hate"),
        ("naz1", "boundaries", "ideology", "extremism"),
    ],
)
def test_the_papers_rules_decide_disagreements(text, rule, reason, label):
    words = {"words": {"blarg": [0, 0, 0, 9, 0, 0]}}
    engine = engine_with({"": {"insult": 0.6}}, {"": {"offensive": 0.7}}, rules="paper", statistics=words)
    verdict = engine.classify(text, games=["wot"])
    assert step(verdict, "fusion").after == "offensive"
    assert (step(verdict, rule).reason, verdict.label) == (reason, label)


def test_the_papers_rules_leave_agreement_alone():
    verdict = engine_with({"": THREAT}, rules="paper").classify("kill that tiger", games=["wot"])
    assert (verdict.label, step(verdict, "rules").outcome) == ("threat", "skipped")


def test_the_tagger_recognises_a_misspelt_hero_where_its_game_is_played():
    engine = engine_with({"dragon": {}, "slaughter": THREAT})
    verdict = engine.classify("slaughter mirrana", games=["dota2"])
    assert (verdict.label, step(verdict, "targeting").statistic["source"]) == ("non_toxic", "tagger")
    assert engine.classify("slaughter mirrana").label == "threat"
