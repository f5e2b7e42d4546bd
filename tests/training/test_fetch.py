import hashlib
import json

import pytest
from typer.testing import CliRunner

from chatref.cli.commands.data import app
from chatref.engine.errors import ChatrefError
from chatref.training import fetch as downloads
from tests.support.loopback import serving

KEPT = {"one/a.csv": b"first\n", "one/b.csv": b"second\n", "two/half.csv": b'text,id\n"c, d",4\n'}


@pytest.fixture
def host(tmp_path, monkeypatch):
    """(address, the files served, the paths asked for), with a list of sources to match."""
    listed = [
        {"file": file, "repo": "o/r", "commit": "c", "path": file, "sha256": hashlib.sha256(data).hexdigest()}
        | {"size": len(data)}
        for file, data in KEPT.items()
    ]
    listed[2]["derived"] = {"even_crc32_of": "id", "columns": ["text", "id"]}
    (tmp_path / "sources.json").write_text(json.dumps(listed))
    monkeypatch.setattr(downloads, "SOURCES", tmp_path / "sources.json")
    served = KEPT | {"two/half.csv": b'id,note,text\r\n1,x,a\r\n4,y,"c, d"\r\n'}
    asked = []

    def answer(call):
        asked.append(call.path.removeprefix("/o/r/c/"))
        return (200, served[asked[-1]]) if asked[-1] in served else (404, b"")

    with serving(answer) as url:
        yield url, served, asked


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.glob("*/*")}


def test_the_command_fetches_derives_and_skips_what_is_there(host, tmp_path):
    url, _, asked = host
    command = ["data", "fetch", "--data", str(tmp_path), "--mirror", url]
    assert "2 files downloaded, 0 already" in CliRunner().invoke(app, [*command, "one"]).output
    assert "1 files downloaded, 2 already" in CliRunner().invoke(app, command).output
    assert (contents(tmp_path), asked) == (KEPT, list(KEPT))


def test_bad_downloads_are_not_kept_and_do_not_stop_the_rest(host, tmp_path):
    url, served, _ = host
    served["one/a.csv"] = b"changed\n"
    del served["one/b.csv"]
    with pytest.raises(ChatrefError, match=r"(?s)a\.csv: its SHA-256.*b\.csv: the server answered 404"):
        downloads.fetch(tmp_path, base_url=url)
    assert list(contents(tmp_path)) == ["two/half.csv"]


def test_a_changed_file_is_set_aside_and_fetched_again(host, tmp_path):
    downloads.fetch(tmp_path, base_url=host[0])
    (tmp_path / "one/a.csv").write_bytes(b"edited")
    assert downloads.fetch(tmp_path, base_url=host[0]) == [tmp_path / "one/a.csv"]
    assert contents(tmp_path) == KEPT | {"one/a.csv.old": b"edited"}


def test_an_unknown_set_is_refused_before_any_download(host, tmp_path):
    with pytest.raises(ChatrefError, match=r"no data set 'three'.*one, two"):
        downloads.fetch(tmp_path, ["one", "three"], base_url=host[0])
    assert host[2] == []


def test_every_shipped_source_is_pinned():
    listed = downloads.sources()
    assert {"gametox", "hatecheck"} <= {source.set for source in listed}
    assert {(len(source.commit), len(source.sha256)) for source in listed} == {(40, 64)}
