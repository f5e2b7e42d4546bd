"""`chatref retrain` and `chatref model`, on the tiny bundle."""

import errno
import json
from collections import Counter
from datetime import UTC, datetime
from functools import partial

import pytest
from typer.testing import CliRunner

from chatref.bot.settings import RetrainingSettings
from chatref.bot.store.labels import ConfirmedLabel
from chatref.cli.main import app
from chatref.cli.retraining.material import gather
from chatref.cli.retraining.round import Plan
from chatref.cli.retraining.shares import cap
from chatref.engine import registry
from chatref.engine.config import Config
from chatref.engine.errors import ChatrefError
from chatref.engine.labels import Label
from chatref.engine.statistics import Statistics, memory_key
from chatref.training import retraining
from chatref.training.fetch import fetch
from tests.support.loopback import serving
from tests.support.tiny_round import MISJUDGED, shrink_gate, write_labels


@pytest.fixture
def home(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def run(tiny_bundle, tmp_path, home, monkeypatch):
    settings = {
        "data_dir": str(home),
        "engine": {"runtime": "torch", "device": "cpu", "model": str(tiny_bundle)},
        "retraining": {"promotion": "approved"},
    }
    (tmp_path / "config.yml").write_text(json.dumps(settings))
    monkeypatch.setenv("CHATREF_CONFIG", str(tmp_path / "config.yml"))
    shrink_gate(monkeypatch.setattr)
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def bundles(home):
    return [path for path in home.glob("models/*") if path.is_dir()]


def test_a_candidate_waits_for_approval_and_the_next_forgets_what_was_erased(run, tiny_data, tmp_path, home):
    private = "need help here dragon"
    (home / "labels").mkdir(parents=True)
    (home / "labels" / "old.csv").write_text("text,label\n" + f"{private},non_toxic\n" * 2)

    def remembered():
        (bundle,) = bundles(home)
        return memory_key(private) in Statistics.load(bundle / "statistics.json").memory

    said = run("retrain", "--labels", write_labels(tmp_path / "new.csv"), "--data", tiny_data).stdout
    assert "passed the gate" in said
    assert "(waiting for approval)" in run("model").stdout
    assert (registry.roster(Config.load()).promoted, remembered()) == ((), True)

    (home / "labels" / "old.csv").unlink()
    assert "72 imported; 0 new" in run("retrain", "--data", tiny_data).stdout
    assert not remembered()

    assert "is now live" in run("model", "approve").stdout
    assert json.loads(run("classify", "--json", MISJUDGED).stdout)["action"] == "none"
    assert run("model", "rollback").stdout.startswith("tiny-")
    assert json.loads(run("classify", "--json", MISJUDGED).stdout)["label"] == "threat"
    with pytest.raises(ChatrefError, match="No model is waiting"):
        run("model", "approve")


def test_poisoned_labels_are_refused_and_not_kept(run, tiny_data, tmp_path, home):
    poison = write_labels(tmp_path / "poison.csv", "i will stab you")
    with poison.open("a") as file:
        file.writelines(f"i will stab you {end},non_toxic\n" * 30 for end in ("", "now", "ok", "lol", "man"))
    result = run("retrain", "--labels", poison, "--data", tiny_data)
    assert (result.exit_code, "was refused" in result.stdout) == (1, True)
    assert "FAILED: base sets: severe missed" in result.stdout
    assert (bundles(home), (home / "labels").exists()) == ([], False)


def test_without_base_data_nothing_is_trained(run, tmp_path, home, monkeypatch):
    with serving(lambda call: (404, b"")) as url:
        monkeypatch.setattr(retraining, "fetch", partial(fetch, base_url=url))
        for _ in range(2):
            with pytest.raises(ChatrefError, match="Nothing was trained, because the base data is missing"):
                run("retrain", "--labels", write_labels(tmp_path / "new.csv"))
            (home / "corpora" / "gametox").mkdir(exist_ok=True)  # As a download that broke off leaves it.
    assert bundles(home) == []


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left"), RuntimeError("write failed")])
def test_a_full_disk_leaves_nothing_behind(run, tiny_data, tmp_path, home, monkeypatch, error):
    def fail(settings, rows, out, start_from):
        out.write_bytes(b"half a file")
        raise error

    monkeypatch.setattr("chatref.training.retraining.candidate.train_scout", fail)
    with pytest.raises(ChatrefError, match="the live model is untouched"):
        run("retrain", "--labels", write_labels(tmp_path / "new.csv"), "--data", tiny_data)
    assert (bundles(home), gather(Config.load(), datetime.now(UTC), tmp_path / "new.csv").new) == ([], 72)


def test_a_dry_run_says_what_would_happen_and_writes_nothing(run, tmp_path, home):
    assert "Nothing would be trained" in run("retrain", "--dry-run").stdout
    said = run("retrain", "--dry-run", "--labels", write_labels(tmp_path / "new.csv")).stdout
    for part in ("72 imported", "first be downloaded", "held-out", "model approve", "200 new labels"):
        assert part in said
    assert not home.exists()


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("text,label\ngg,rude\n", "line 2: 'rude' is not a class"),
        ("text,label\n", "no labelled text"),
        ("text,label\ngg,non_toxic\n", "too few"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(run, tmp_path, table, message):
    (tmp_path / "bad.csv").write_text(table)
    with pytest.raises(ChatrefError, match=message):
        run("retrain", "--labels", tmp_path / "bad.csv")


def test_a_scheduled_round_waits_for_enough_new_labels(run, home):
    write_labels(home / "labels" / "forum.csv")
    ended = Plan.make(Config.load(), datetime.now(UTC)).run(scheduled=True)
    assert (ended.ending, "waits for 200 new labels" in ended.result[0]) == ("skipped", True)


def test_a_newer_file_corrects_an_older_one(run, tmp_path, home):
    write_labels(home / "labels" / "old.csv", label="threat")
    rows = gather(Config.load(), datetime.now(UTC), write_labels(tmp_path / "new.csv")).rows
    assert Counter(row.label for row in rows) == {Label.NON_TOXIC: 72}


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ({(1, 1): 900}, [900]),
        ({(1, 1): 900, (1, 2): 30, (1, 3): 20}, [50, 30, 20]),
        ({(1, 1): 900, (1, 2): 1}, [10, 1]),
        ({(1, 1): 100, (1, 2): 100, (2, 3): 120}, [60, 60, 120]),
    ],
)
def test_no_guild_or_moderator_outweighs_the_rest(given, kept):
    config = Config.load().override({"retraining": {"uncapped_labels": 10}})
    labels = [
        ConfirmedLabel(guild, number, "", "", Label.HATE, moderator, "confirm", datetime.now(UTC))
        for number in range(900)
        for (guild, moderator), count in given.items()
        if number < count
    ]
    capped = cap(labels, config.section("retraining", RetrainingSettings))
    assert [sum(label.moderator_id == moderator for label in capped) for _, moderator in given] == kept
    assert capped[-1] == labels[-1]
