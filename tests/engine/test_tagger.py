from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import load_file, save_file

from chatref.engine.documents import PACKAGE_ROOT
from chatref.engine.errors import ChatrefError
from chatref.engine.tagger import FILE_NAME, TAGS, Tagger

BUNDLE = PACKAGE_ROOT / "models" / "default"


@pytest.fixture(scope="module")
def tagger() -> Tagger:
    return Tagger.load(BUNDLE)


def test_gives_each_word_its_role(tagger: Tagger) -> None:
    words = ["you", "idiot", "pudge", "buy", "bkb", "gg"]
    assert tagger.tag(words) == ["P", "T", "C", "O", "D", "S"]


@pytest.mark.parametrize("typo", ["invokr", "pudgee", "slarkk", "sniperr"])
def test_a_misspelt_hero_is_a_character(tagger: Tagger, typo: str) -> None:
    assert tagger.tag(["kill", typo], eager=True)[1] == "C"


def test_everyday_words_are_neither_characters_nor_toxic(tagger: Tagger) -> None:
    sentence = "our committee postponed the quarterly budget review because jessica missed her train"
    assert not {"T", "C"} & set(tagger.tag(sentence.split(), eager=True))


def test_tells_ordinary_words_from_those_that_only_a_game_uses(tagger: Tagger) -> None:
    assert all(map(tagger.is_ordinary, ["am", "mother", "black"]))
    assert not any(map(tagger.is_ordinary, ["pudge", "invokr", "idiot"]))


@settings(max_examples=40, deadline=None)
@given(st.lists(st.text(st.characters(), max_size=30) | st.just("\ud83d" + "a" * 3000), max_size=12))
def test_any_words_get_a_tag_and_a_probability_each(tagger: Tagger, words: list[str]) -> None:
    scored = tagger.score(words)
    assert len(scored) == len(words)
    assert [tag for tag, _ in scored] == tagger.tag(words)
    assert all(tag in TAGS and 0 < probability <= 1 for tag, probability in scored)


def test_the_shipped_tagger_fits_its_share_of_the_bundle() -> None:
    assert (BUNDLE / FILE_NAME).stat().st_size < 5_000_000


def test_a_missing_or_damaged_file_is_named(tmp_path: Path) -> None:
    with pytest.raises(ChatrefError, match="no such file"):
        Tagger.load(tmp_path)
    (tmp_path / FILE_NAME).write_bytes(b"not tensors")
    with pytest.raises(ChatrefError, match="not a slot tagger"):
        Tagger.load(tmp_path)
    save_file(load_file(BUNDLE / FILE_NAME) | {"output": np.zeros((3, 3), np.float32)}, tmp_path / FILE_NAME)
    with pytest.raises(ChatrefError, match="not a slot tagger"):
        Tagger.load(tmp_path)
