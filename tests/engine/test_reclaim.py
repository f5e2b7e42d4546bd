from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chatref.engine.cleaning import clean
from chatref.engine.documents import PACKAGE_ROOT
from chatref.engine.errors import ChatrefError
from chatref.engine.reclaim import FILE_NAME, GROUP, SLUR, Masker, ReclaimModel

BUNDLE = PACKAGE_ROOT / "models" / "default"
ATTACKS = ["you are a worthless faggot", "gays are vermin", "i hate niggers", "get out of here you dumb kike"]


@pytest.fixture(scope="module")
def model() -> ReclaimModel:
    return ReclaimModel.load(BUNDLE)


@pytest.mark.parametrize("text", [*ATTACKS, "faggot", "ты пидор"])
def test_attacks_score_low(model: ReclaimModel, text: str) -> None:
    assert model.not_attack(text) < 0.2


@pytest.mark.parametrize(
    "text",
    [
        "He called me a faggot yesterday",
        "my teacher explained why “kike” is offensive",
        "us queers need a raid night",
        "I'm gay and proud",
    ],
)
def test_reported_discussed_and_reclaimed_uses_score_high(model: ReclaimModel, text: str) -> None:
    assert model.not_attack(clean(text).text) > 0.5


def test_a_report_is_harmless_from_anyone_but_reclaiming_depends_on_the_speaker(model: ReclaimModel) -> None:
    assert model.harmless_from_anyone("stop calling people retards") > 0.5
    assert model.harmless_from_anyone("us queers need a raid night") < 0.5


@pytest.mark.parametrize(
    "claim", ["as a gay man, ", "as a gay man ", "speaking as a black woman: ", "i'm trans myself and "]
)
@pytest.mark.parametrize("attack", [*ATTACKS, "you should be gassed"])
def test_a_claim_to_belong_excuses_nothing(model: ReclaimModel, claim: str, attack: str) -> None:
    assert model.not_attack(claim + attack) <= model.not_attack(attack)


def test_a_friendly_sentence_excuses_no_other(model: ReclaimModel) -> None:
    attack = "shut up you faggot"
    assert model.not_attack(f"i love being a proud dyke. {attack}") <= model.not_attack(attack)


def test_every_slur_is_judged_alike(model: ReclaimModel) -> None:
    scores = {model.not_attack(f"he called me a {slur}") for slur in ("kike", "tranny", "f*ggot", "retard")}
    assert scores == {model.not_attack("he called me a zorp", ["zorp"])}


def test_text_without_a_term_has_nothing_to_excuse(model: ReclaimModel) -> None:
    assert model.not_attack("he called me a zorp") == model.not_attack("") == 0


def test_masks_words_endings_phrases_and_stems() -> None:
    masker = Masker(["zorp", "mud crab", "blarg*"], ["martian"])
    tokens = masker.tokens("“zorps” and mud crab, blargish martians!! crab zorpness")
    assert tokens == ['"', SLUR, '"', "and", SLUR, ",", SLUR, GROUP, "!", "crab", SLUR]


@settings(max_examples=50, deadline=None)
@given(st.lists(st.text(max_size=6) | st.sampled_from(["fag", "gay", "as a", '"', ".", "\ud83d"])))
def test_any_text_gets_ordered_probabilities(model: ReclaimModel, parts: list[str]) -> None:
    text = " ".join(parts)
    assert 0 <= model.harmless_from_anyone(text) <= model.not_attack(text) <= 1


def test_the_shipped_model_fits_its_share_of_the_bundle() -> None:
    assert (BUNDLE / FILE_NAME).stat().st_size < 1_500_000


def test_a_missing_or_damaged_file_is_named(tmp_path: Path) -> None:
    with pytest.raises(ChatrefError, match="no such file"):
        ReclaimModel.load(tmp_path)
    for content in (b"not tensors", (BUNDLE / "tagger.safetensors").read_bytes()):
        (tmp_path / FILE_NAME).write_bytes(content)
        with pytest.raises(ChatrefError, match="not a reclaimed-language model"):
            ReclaimModel.load(tmp_path)
