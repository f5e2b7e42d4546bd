"""`chatref serve` on a real, local Ray."""

import ipaddress
import json
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from importlib.util import find_spec

import httpx2
import psutil
import pytest

from chatref import Engine
from chatref.engine import registry, wire
from chatref.engine.config import Config
from chatref.engine.errors import ChatrefError
from chatref.engine.labels import Label
from chatref.engine.remote import RemoteEngine
from chatref.engine.request import Entry, GuildContext, Request

pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="needs the serve extra")

REQUESTS = [
    Request("you zorblat", GuildContext(entries=(Entry("zorblat", "deny", Label.HATE),))),
    Request("gg"),
]
ATTEMPTS = 3_000  # Only so that a broken service ends the test.


@pytest.fixture
def service(tiny_bundle, tmp_path, monkeypatch):
    """The process, a client and the address, once it answers."""
    for variable in ("CHATREF_DATA", "TMPDIR", "HOME"):  # Ray writes a token of its own under HOME.
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setenv("RAY_TMPDIR", "/tmp")  # A socket's path must be short.
    monkeypatch.setenv(wire.TOKEN_VARIABLE, "0123456789abcdef")
    (tmp_path / "config.yml").write_text(
        json.dumps({"engine": {"model": str(tiny_bundle), "profile": "lite"}})
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "chatref.cli", "--config", str(tmp_path / "config.yml"), "serve"]
    options = ["--port", str(port), "--replicas", "2", "--max-replicas", "3", "--cpus", "0.3"]
    process = psutil.Popen([*command, *options], stdin=subprocess.DEVNULL)
    remote = RemoteEngine(f"http://127.0.0.1:{port}", timeout=120)
    try:
        for _ in range(ATTEMPTS):
            assert process.poll() is None
            with suppress(ChatrefError):
                remote.check()
                break
            time.sleep(0.1)
        yield process, remote, f"http://127.0.0.1:{port}"
    finally:
        remote.close()
        with suppress(psutil.NoSuchProcess):
            for started in (*process.children(recursive=True), process):
                with suppress(psutil.NoSuchProcess):
                    started.kill()


def addresses(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            for connection in process.net_connections():
                for end in filter(None, (connection.laddr, connection.raddr)):
                    yield ipaddress.ip_address(end.ip.removeprefix("::ffff:"))


def test_it_judges_stays_on_loopback_follows_a_promotion_and_stops(service, tiny_bundle):
    process, remote, url = service
    assert remote.judge(REQUESTS) == Engine.load(tiny_bundle, profile="lite").judge(REQUESTS)
    assert httpx2.get(url + wire.STATUS_PATH).status_code == 401
    children = process.children(recursive=True)
    assert {address.is_loopback for address in addresses([process, *children])} == {True}

    promoted = shutil.copytree(tiny_bundle, registry.models_folder(Config.load()) / "promoted")
    manifest = json.loads((promoted / "manifest.json").read_bytes())
    (promoted / "manifest.json").write_text(json.dumps(manifest | {"version": "promoted"}))
    registry.set_promotions(Config.load(), ["promoted"])
    versions = []
    while versions[-40:] != ["promoted"] * 40:  # So many in a row come from both replicas.
        versions.append(remote.judge(REQUESTS)[0].model_version)
        assert len(versions) < ATTEMPTS
        time.sleep(0.02)

    process.terminate()
    assert process.wait(120) == 0
