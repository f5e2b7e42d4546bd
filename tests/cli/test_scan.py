import csv
import json

import pytest
from typer.testing import CliRunner

from chatref.cli.commands.scan import app
from chatref.cli.scan.run import scan
from chatref.cli.scan.tally import SHOWN
from chatref.engine.config import Config
from chatref.engine.errors import ChatrefError
from chatref.engine.request import GuildContext
from tests.support.judge import SpeltOut

TEXTS = ["gg, wp", "a threat", "maybe hate", "hopeless"]


def exported(text, **fields):
    author = {"id": "1", "name": "member", "isBot": False, "discriminator": "0000"}
    return {"type": "Default", "isPinned": False, "content": text, "author": author} | fields


def verdicts(out):
    with (out / "verdicts.csv").open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.fixture
def run(tmp_path):
    def run(name, text, engine=None, **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        scan(
            tmp_path / name, tmp_path, lambda: engine or SpeltOut(), GuildContext(), Config.load(), **options
        )
        return verdicts(tmp_path)

    return run


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", "\ufeff" + json.dumps({"guild": {}, "messages": [exported(text) for text in TEXTS]})),
        ("a.json", json.dumps([{"Text": text} for text in TEXTS])),
        ("a.csv", "AuthorID,Author,Date,Content,Attachments\n" + "".join(f'1,a,,"{t}",\n' for t in TEXTS)),
        ("a.csv", "Our chat\n\nWho;Message\n" + "".join(f"a;{text}\n" for text in TEXTS)),
        ("a.txt", "\r\n\r\n".join(TEXTS)),
    ],
)
def test_every_format_gives_the_same_verdicts(run, name, text):
    actions = ["none", "timeout", "review", "welfare"]
    assert [(row["text"], row["action"]) for row in run(name, text)] == list(zip(TEXTS, actions, strict=True))


def test_notices_and_bots_are_skipped_and_webhooks_are_read(run, tmp_path):
    messages = [
        exported("Pinned a threat.", type="ChannelPinnedMessage"),
        exported("a bot's threat", author={"isBot": True, "discriminator": "1234"}),
        exported(""),
        exported("a proxy's threat", author={"isBot": True, "discriminator": "0000"}),
    ]
    assert [row["position"] for row in run("a.json", json.dumps({"messages": messages}))] == ["4"]
    assert "without text: 3" in (tmp_path / "summary.txt").read_text()


def test_strikes_climb_expire_and_count_an_incident_once(run):
    times = [
        "2026-01-01 10:00:00",
        "2026-01-01 10:00:20",
        "2026-01-02T10:00:00.1234567+02:00",
        "2026-06-01",
        "1/6/26",
    ]
    rows = run(
        "a.csv", "author,time,text\n" + "".join(f"a,{t},hate\n" for t in times) + "b,2026-06-02,hate\n"
    )
    first, second = "delete, warn", "delete, timeout 1h"
    assert [row["steps"] for row in rows] == [first, first, second, first, first, first]


def test_a_mild_strike_does_not_count_towards_a_severe_class(tmp_path):
    (tmp_path / "a.csv").write_text("author,time,text\na,2026-01-01,insult\na,2026-01-02,hate\n")
    config = Config.load().override({"ladder": {"insult": {"sure": ["delete"]}}})
    scan(tmp_path / "a.csv", tmp_path, SpeltOut, GuildContext(), config)
    assert [row["steps"] for row in verdicts(tmp_path)] == ["delete", "delete, warn"]


def test_members_text_stays_text(run, tmp_path):
    rows = run("a.csv", "author,text\n@<img src=x>,=1+1 <script>threat</script>\n")
    assert (rows[0]["author"], rows[0]["text"]) == ("'@<img src=x>", "'=1+1 <script>threat</script>")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "&lt;script&gt;<mark>threat</mark>&lt;/script&gt;" in page
    assert "<script" not in page
    assert "<img" not in page


def test_the_report_is_bounded_and_the_csv_is_whole(run, tmp_path):
    assert len(run("a.txt", "threat\n" * (SHOWN + 50))) == SHOWN + 50
    assert (tmp_path / "report.html").read_text("utf-8").count("<article") == SHOWN


def test_another_text_column(run):
    assert run("a.csv", "text,Said\ngg,threat\n", text_column="said")[0]["label"] == "threat"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "who,said\na,b\n", "no 'text' column.*--text-column"),
        ("a.csv", "text,author\ngg,a\ngg,wp,a\n", "line 3"),
        ("a.json", '{"messages": [{"content": "gg"}, {"con', "not complete JSON"),
        ("a.json", b'["\xff"]', "not complete JSON in UTF-8"),
        ("a.json", '["gg"]'.encode("utf-16"), "not UTF-8"),
        ("a.json", '[{"said": "gg"}]', "message 1: no 'content'"),
        ("a.json", '{"chat": []}', "no messages"),
        ("a.html", "<p>gg", "Export the chat as"),
        pytest.param("a.txt", "gg\n" + "a" * 100_001, "line 2: over 100,000", id="long"),
    ],
)
def test_a_bad_file_is_refused_before_judging_and_keeps_the_last_scan(run, tmp_path, name, text, cause):
    before, engine = run("good.txt", "gg"), SpeltOut()
    with pytest.raises(ChatrefError, match=cause):
        run(name, text, engine)
    assert (engine.seen, verdicts(tmp_path)) == ([], before)


def test_the_export_is_never_overwritten(run):
    with pytest.raises(ChatrefError, match="would overwrite"):
        run("verdicts.csv", "text\ngg\n")


def test_the_command_with_a_real_engine_and_a_lexicon(tiny_bundle, tmp_path):
    (tmp_path / "chat.txt").write_text("gg\nyou zorblat\n")
    (tmp_path / "words.csv").write_text("term,class\nzorblat,hate\n")
    options = [
        "--model",
        tiny_bundle,
        "--profile",
        "lite",
        "--game",
        "wot",
        "--lexicon",
        tmp_path / "words.csv",
    ]
    result = CliRunner().invoke(
        app, [*map(str, [tmp_path / "chat.txt", "--out", tmp_path / "out", *options])]
    )
    assert "chat.txt: 2" in result.output
    assert (verdicts(tmp_path / "out")[1]["label"], verdicts(tmp_path / "out")[1]["action"]) == (
        "hate",
        "delete",
    )
