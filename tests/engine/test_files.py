"""Configuration, lexicons and bundles: what loads, and what is refused with its cause."""

import json
import shutil

import pytest

from chatref import Engine
from chatref.engine.bundle import SHIPPED
from chatref.engine.config import Config
from chatref.engine.errors import ChatrefError
from chatref.engine.lexicons import Lexicons


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "engine: {lim: {unigram_precision: 7}}",
            r"mine.yml: engine.lim.unigram_precision: .*less than or equal",
        ),
        ("engine: {profil: lite}", "mine.yml: engine.profil: unknown key"),
        ("engin: {}", "mine.yml: engin: unknown key"),
        ("engine: [", "mine.yml: not valid YAML"),
        ("- a list", "mine.yml: top level"),
    ],
)
def test_a_bad_config_names_the_file_the_key_and_the_reason(tmp_path, text, message):
    (tmp_path / "mine.yml").write_text(text)
    with pytest.raises(ChatrefError, match=message):
        Engine.load(profile="lite", config=Config.load(tmp_path / "mine.yml"))


def test_an_operators_file_changes_only_its_own_keys(tmp_path):
    (tmp_path / "mine.yml").write_text("engine:\n  profile: lite\n  lim:\n")
    engine = Engine.load(config=Config.load(tmp_path / "mine.yml"))
    assert (engine.profile, engine.settings.lim.memory_majority) == ("lite", 0.6)


def test_the_shipped_packs():
    packs = Lexicons.load().packs
    assert set(packs) == {"general", "wot", "dota2", "lol", "minecraft", "shooters"}
    assert len(packs["wot"].terms["vehicles"]) >= 400


def test_an_operators_pack_is_added_and_a_bad_one_is_refused(tmp_path):
    for name, text in (
        ("good", "name: Chess\nterms: {pieces: [[rook, castle]]}"),
        ("bad", "name: X\nterms: {a: [1]}"),
    ):
        (tmp_path / name / "games").mkdir(parents=True)
        (tmp_path / name / "games" / "chess.yml").write_text(text)
    assert [sense.source for *_, sense in Lexicons.load(tmp_path / "good").games.find(["rook"])][
        -1
    ] == "chess"
    with pytest.raises(ChatrefError, match=r"chess.yml: terms.a.0"):
        Lexicons.load(tmp_path / "bad")


def test_the_shipped_bundle_is_small_and_has_no_pickles():
    files = list(SHIPPED.iterdir())
    assert sum(path.stat().st_size for path in files) < 25_000_000
    assert {path.suffix for path in files} == {".json", ".safetensors"}


def test_a_damaged_or_newer_bundle_is_refused(tiny_bundle, tmp_path):
    bundle = shutil.copytree(tiny_bundle, tmp_path / "bundle")
    (bundle / "scout.safetensors").write_bytes(b"cut short")
    with pytest.raises(ChatrefError, match=r"scout.safetensors is missing or damaged"):
        Engine.load(bundle, profile="lite")
    (bundle / "manifest.json").write_text(json.dumps({"format_version": 2}))
    with pytest.raises(ChatrefError, match="format version 2"):
        Engine.load(bundle, profile="lite")
    with pytest.raises(ChatrefError, match="not a model bundle"):
        Engine.load(tmp_path, profile="lite")
