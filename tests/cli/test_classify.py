import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from chatref.cli.main import app


@pytest.fixture
def run(tiny_bundle, tmp_path, monkeypatch):
    (tmp_path / "config.yml").write_text(
        json.dumps({"engine": {"runtime": "torch", "model": str(tiny_bundle)}})
    )
    monkeypatch.setenv("CHATREF_CONFIG", str(tmp_path / "config.yml"))
    return lambda *arguments, **options: (
        CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options).stdout
    )


def test_json_has_one_object_for_each_line_in_order(run, tmp_path):
    lines = "\ufeffgood game\r\n\r\ni will stab you\r\n".encode()
    (tmp_path / "chat.txt").write_bytes(lines)
    output = run("classify", "--json", input=lines)
    assert output == run("classify", "--json", "--file", tmp_path / "chat.txt")
    objects = [json.loads(line) for line in output.splitlines()]
    assert [(found["text"], found["label"]) for found in objects] == [
        ("good game", "non_toxic"),
        ("", "non_toxic"),
        ("i will stab you", "threat"),
    ]
    assert objects[0].keys() >= {"confidence", "probabilities", "flags", "trace", "action"}
    assert (objects[0]["action"], objects[2]["action"] in ("delete", "timeout")) == ("none", True)


def test_terms_and_tags(run):
    found = json.loads(run("classify", "--json", "--tags", "--term", "Zorvath", "you hit zorvath"))
    assert found["tags"][0] == ["you", "P"]
    assert [step["words"] for step in found["trace"] if step["rule"] == "game_term"] == ["zorvath"]


def test_the_terminal_shows_the_trace_and_no_control_codes(run):
    output = run("classify", "kys \x1b[2J[bold]")
    assert "urges someone" in output
    assert "[bold]" in output
    assert "\x1b" not in output


def test_an_error_is_one_line_on_standard_error(tmp_path):
    (tmp_path / "chat.txt").write_bytes("fine\nschön".encode("cp1252"))
    command = [sys.executable, "-m", "chatref.cli", "classify", "--file", tmp_path / "chat.txt"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.endswith("chat.txt, line 2: this is not UTF-8 text. Save it as UTF-8.\n")


def test_evaluate_prints_the_suite_and_both_ablations(run, tiny_data):
    output = run("evaluate", "--data", tiny_data)
    for expected in (
        "macro F1",
        "confusion matrix",
        "+ Unigram scoring",
        "without targeting",
        "Regression cases",
    ):
        assert expected in output


def test_evaluate_takes_a_spreadsheet(run, tmp_path):
    (tmp_path / "mine.csv").write_text("Text;Label\ngood game;non_toxic\nyou idiot;Insults\n")
    assert "accuracy 1.000" in run("evaluate", "--data", tmp_path / "mine.csv")
