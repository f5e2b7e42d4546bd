import csv
import json
from collections import Counter

import pytest
from typer.testing import CliRunner

from chatref import Engine
from chatref.cli.commands.augment import app
from chatref.engine.labels import LABELS, Label
from chatref.training import corpora
from chatref.training.augment.candidates import Candidate, read_candidates, write_rows
from chatref.training.augment.gates import gate
from chatref.training.augment.plan import confused_pairs, plan
from chatref.training.augment.vocabulary import mine
from chatref.training.rows import Row, allow
from tests.support.claude import Reply, fake_claude
from tests.support.judge import SpeltOut

CHAT = [(f"push the left flank {number}", Label.NON_TOXIC) for number in range(80)] + [
    *[("you noob", Label.INSULT), ("noob team", Label.INSULT)] * 3,
    *[("i will st4b you", Label.THREAT), ("stab the lot", Label.THREAT)] * 3,
    *[("join the zealots", Label.EXTREMISM), ("zealots forever", Label.EXTREMISM)] * 3,
]
ROWS = [Row(text, allow(label)) for text, label in CHAT]


def test_mining_unmasks_leet_and_leaves_common_words():
    mined = mine(ROWS)
    assert mined[Label.THREAT][0] == "stab"
    assert "the" not in mined[Label.THREAT]
    assert mined[Label.HATE] == []


def test_a_pair_is_confused_above_fifteen_percent():
    predictions = [{Label.INSULT: 0.8, Label.HATE: share, Label.THREAT: 0.01} for share in (0.15, 0.16, 0.19)]
    assert confused_pairs(predictions) == {frozenset({Label.INSULT, Label.HATE}): 2}


def test_the_plan_covers_rare_classes_and_grows_without_changing():
    pairs = Counter(
        {frozenset({Label.THREAT, Label.INSULT}): 3, frozenset({Label.NON_TOXIC, Label.INSULT}): 9}
    )
    tasks = plan(ROWS, pairs, mine(ROWS), 1)
    assert [(task.target, task.rival) for task in tasks if task.stage == "A"] == [
        (Label.THREAT, Label.INSULT)
    ]
    assert all("zealots" in task.keywords for task in tasks if task.target is Label.EXTREMISM)
    assert set(tasks) < set(plan(ROWS, pairs, mine(ROWS), 2))


def test_the_gates():
    expected = [
        ("threat", "gonna stab somebody after school tomorrow", "accepted"),
        ("threat", "Gonna STAB somebody after school tomorrow!", "duplicate"),
        ("threat", "tomorrow after school gonna stab somebody", "near_duplicate"),
        ("threat", "I will stab you", "duplicate"),
        ("threat", "i will stab you someday", "too_close"),
        ("threat", "lovely weather", "too_far"),
        ("non_toxic", "lovely weather", "accepted"),
        ("threat", " ", "unusable"),
        ("threat", "stab " * 200, "unusable"),
    ]
    candidates = [Candidate(label, "", text) for label, text, _ in expected]
    gated = gate(candidates, (row.text for row in ROWS), ["stab", "noob"], low=0.3, high=0.95)
    assert [item.result for item in gated] == [result for *_, result in expected]


def test_written_rows_read_back(tmp_path):
    rows = [Candidate("self_harm", "a", '"quoted"'), Candidate("hate", "b", '@user "x", y')]
    write_rows(tmp_path / "a.tsv", Candidate._fields, [*rows, ("hate", "c", "two\nlines\there")])
    assert read_candidates(tmp_path / "a.tsv") == [*rows, Candidate("hate", "c", "two lines here")]


@pytest.fixture
def augment(tmp_path, monkeypatch):
    """The command, on a GameTox of a hundred rows that has no validation file."""
    (tmp_path / "gametox").mkdir()
    with (tmp_path / "gametox" / "train.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows(
            [("message", "label"), *((text, LABELS.index(label)) for text, label in CHAT)]
        )
    seed = SpeltOut()
    monkeypatch.setattr(Engine, "load", lambda *args, **options: seed)

    def augment(*options, **keywords):
        paths = ["--data", str(tmp_path), "--out", str(tmp_path / "out")]
        return CliRunner().invoke(app, [*paths, "--requests", "1", *options], **keywords)

    augment.seed = seed
    return augment


@pytest.fixture
def claude(monkeypatch):
    with fake_claude(monkeypatch) as server:
        yield server


def test_the_cost_comes_before_any_request(augment, claude, tmp_path):
    assert "$" in augment("--dry-run").output
    assert not (tmp_path / "out").exists()
    assert [request.text for request in augment.seed.seen] == [
        row.raw for row in corpora.load("gametox", tmp_path, "calibration")
    ]
    declined = augment(input="n\n")
    assert "4 requests" in declined.output
    assert (declined.exit_code, claude.requests) == (1, [])


def test_it_survives_refusals_and_resumes(augment, claude, tmp_path):
    replies = [
        Reply({"lines": ["we zealots shall rule every server soon", "zealots forever"]}),
        Reply(stop_reason="refusal"),
        Reply(status=401),
        Reply('{"lines": ["cut', "max_tokens"),
        Reply({"lines": ["i will stab somebody after school tomorrow if we lose"]}),
    ]
    claude.reply = lambda data: replies.pop(0)
    assert "answers so far are kept" in str(augment("--yes").exception)
    with (tmp_path / "out" / "answers.jsonl").open("a") as journal:
        journal.write('\n{"task": "killed half')
    assert "2 requests" in augment("--yes").output
    assert "0 requests" in augment().output
    assert len(claude.requests) == 5
    assert "zealots forever" not in claude.requests[0]["system"]
    assert "zealots forever" in json.dumps(claude.data[0])
    accepted = corpora.read_labelled(tmp_path / "out" / "accepted.tsv")
    assert [row.label for row in accepted] == [Label.EXTREMISM, Label.THREAT]
    assert "zealots forever\tduplicate" in (tmp_path / "out" / "rejected.tsv").read_text()


def test_candidates_from_a_file_need_no_key(augment, tmp_path, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)
    assert "ANTHROPIC_API_KEY" in str(augment().exception)
    (tmp_path / "mine.csv").write_text("Text;Label\nnice shot;0\n=1+1;Threats\n")
    assert augment("--candidates", str(tmp_path / "mine.csv")).exit_code == 0
    assert read_candidates(tmp_path / "out" / "accepted.tsv") == [Candidate("non_toxic", "", "nice shot")]
    assert "\t'=1+1\ttoo_far" in (tmp_path / "out" / "rejected.tsv").read_text()
    assert "would overwrite" in str(augment("--candidates", str(tmp_path / "out" / "accepted.tsv")).exception)
