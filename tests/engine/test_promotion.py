"""Which bundle is live, whatever has gone wrong with the others."""

import errno
import os

import pytest

from chatref import Engine
from chatref.engine import promotion, registry
from chatref.engine.errors import ChatrefError
from chatref.training.retraining import pruning
from tests.support.bundles import candidate, promoted


@pytest.fixture
def config(torch_config, tiny_bundle, tmp_path):
    return torch_config.override({"data_dir": str(tmp_path), "engine": {"model": str(tiny_bundle)}})


def test_rolling_back_retraces_the_promotions(config, tiny_bundle):
    promoted(config, "a")
    assert promoted(config, "b") == registry.live_bundle(config)
    assert promotion.roll_back(config) == "a"
    promotion.roll_back(config)
    assert registry.live_bundle(config) == tiny_bundle
    with pytest.raises(ChatrefError, match="nothing to roll back"):
        promotion.roll_back(config)


def test_a_start_on_a_damaged_bundle_takes_the_one_before_and_says_so(config, caplog):
    promoted(config, "a")
    (promoted(config, "b") / "scout.safetensors").write_bytes(b"half a file")
    assert Engine.load(profile="lite", config=config).version == "a"
    assert "before b, which is damaged" in caplog.text
    assert promotion.describe(config)[0] == "b (damaged, so not used)"


def test_a_damaged_list_of_promotions_starts_the_base_bundle_and_deletes_nothing(config, tiny_bundle, caplog):
    folder = promoted(config, "a")
    (folder.parent / "live.json").write_text('{"promo')
    assert registry.live_bundle(config) == tiny_bundle
    assert "live.json cannot be read" in caplog.text
    with pytest.raises(ChatrefError, match="Restore it"):
        pruning.prune(config, 1)
    assert folder.exists()


def test_a_corrupt_or_outdated_candidate_is_not_promoted(config):
    (candidate(config, "corrupt") / "first.safetensors").unlink()
    candidate(config, "outdated")
    promoted(config, "a")
    with pytest.raises(ChatrefError, match="damaged"):
        promotion.promote(config, "corrupt")
    with pytest.raises(ChatrefError, match=r"compared with tiny-\w+, not a"):
        promotion.promote(config, "outdated")
    assert promotion.live_version(config) == "a"


def test_a_full_disk_leaves_the_live_model(config, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    folder = promoted(config, "a")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ChatrefError, match="No space left"):
        promoted(config, "b")
    assert (registry.live_bundle(config), list(folder.parent.glob("*.partial"))) == (folder, [])


def test_pruning_frees_old_and_refused_bundles_and_their_builds(config, tmp_path):
    for version in "abc":
        promoted(config, version)
    candidate(config, "d")
    promotion.propose(config, "d")
    builds = {"a": ["old", "shared"], "b": ["shared"], "c": ["live"], "refused": ["wasted", "live"]}
    registry.replace_file(tmp_path / "models" / "builds.json", pruning._Builds(folders=builds))
    for name in ("old", "shared", "live", "wasted", "base"):
        (tmp_path / "built" / name).mkdir(parents=True)
    pruning.prune(config, 2)
    assert {path.name for path in (tmp_path / "models").iterdir() if path.is_dir()} == set("bcd")
    assert {path.name for path in (tmp_path / "built").iterdir()} == {"shared", "live", "base"}
    assert registry.roster(config) == registry.Roster(promoted=("b", "c"), waiting="d")
