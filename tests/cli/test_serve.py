"""`RemoteEngine` against a replica's own code over loopback HTTP, without Ray."""

import asyncio
import shutil
import threading
from types import SimpleNamespace

import httpx2
import pytest

from chatref import Engine
from chatref.cli.serve.options import Options
from chatref.cli.serve.parcel import Unpacked, Watcher
from chatref.cli.serve.service import Service, token_digest
from chatref.engine import wire
from chatref.engine.config import Config
from chatref.engine.errors import ChatrefError
from chatref.engine.labels import Label
from chatref.engine.remote import RemoteEngine
from chatref.engine.request import Entry, GuildContext, Precedent, Request
from tests.support.judge import SpeltOut
from tests.support.loopback import serving

TOKEN = "0123456789abcdef"
GUILD = GuildContext(("wot",), (Entry("zorblat", "deny", Label.HATE), Entry("Old King")), "high", "allow")


@pytest.fixture
def served(monkeypatch):
    monkeypatch.setenv(wire.TOKEN_VARIABLE, TOKEN)
    state = SimpleNamespace(service=Service(SpeltOut(), token_digest(TOKEN)), bodies=[], failures=0)

    async def judge(requests):
        return state.service.judge_together([requests])[0]

    def answer(call):
        async def body():
            yield call.body

        state.bodies.append(call.body)
        if len(state.bodies) <= state.failures:
            return 503, b""
        method = "POST" if call.body else "GET"
        authorization = call.headers.get("Authorization", "")
        reply = asyncio.run(state.service.handle(method, call.path, authorization, body(), judge))
        return reply.status, reply.body.encode()

    with serving(answer) as state.url:
        state.remote = RemoteEngine(state.url, timeout=60)
        yield state
        state.remote.close()


def test_lexicons_precedents_and_traces_are_those_of_a_local_engine(served, tiny_bundle):
    served.service.engine = local = Engine.load(tiny_bundle, profile="lite")
    requests = [
        Request("you zorblat 💀", GUILD),
        Request("kill the old king", GUILD, thorough=True, tags=True),
        Request("see you outside", GUILD, Precedent(Label.THREAT, 7)),
        Request(""),
    ]
    assert served.remote.judge(requests) == local.judge(requests)
    assert (served.remote.version, served.remote.profile) == (local.version, "lite")


def test_a_lexicon_is_sent_and_built_once_for_each_replica(served):
    for _ in range(3):
        served.remote.judge([Request("gg", GUILD)])
    assert len({id(request.guild) for request in served.service.engine.seen}) == 1
    served.service = Service(SpeltOut("spelt-2"), None)
    assert served.remote.judge([Request("gg", GUILD)])[0].model_version == served.remote.version == "spelt-2"
    assert [b"zorblat" in body for body in served.bodies] == [False, True, False, False, False, True]


def test_large_batches_are_split_in_order(served, monkeypatch):
    monkeypatch.setattr(wire, "MAX_BODY_BYTES", 10_000)
    requests = [Request(f"line {number}") for number in range(wire.MAX_BATCH + 5)]
    assert served.remote.judge(requests) == SpeltOut().judge(requests)


def test_one_failure_is_retried_and_two_are_an_error(served):
    served.failures = 3
    with pytest.raises(ChatrefError, match="status 503"):
        served.remote.judge([Request("gg")])
    assert served.remote.judge([Request("hate")])[0].label is Label.HATE


def test_a_service_that_is_down_silent_or_something_else():
    release = threading.Event()
    with serving(lambda call: (200, b"<html>" if not call.body or release.wait() else b"")) as url:
        with pytest.raises(ChatrefError, match="did not answer as"):
            RemoteEngine(url, timeout=60).check()
        with pytest.raises(ChatrefError, match="did not answer within"):
            RemoteEngine(url, timeout=0.1).judge([Request("gg")])
        release.set()
    with pytest.raises(ChatrefError, match="cannot be reached"):
        RemoteEngine(url, timeout=60).judge([Request("gg")])
    with pytest.raises(ChatrefError, match=r"engine\.url must be"):
        RemoteEngine("localhost:8000", timeout=1)


@pytest.mark.parametrize("token", ["", "wrong"])
def test_the_token_is_needed(served, monkeypatch, token):
    monkeypatch.setenv(wire.TOKEN_VARIABLE, token)
    with pytest.raises(ChatrefError, match="refused the token"):
        RemoteEngine(served.url, timeout=60).judge([Request("gg")])
    assert served.service.engine.seen == []


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 422, "Invalid JSON"),
        (b'{"requests": [{}]}', 422, "requests.0.text"),
        (b'{"requests": [], "guilds": {"other": {}}}', 422, "not the hash"),
        (b'{"requests": [], "guilds": {"a": {"entries": [{"term": ""}]}}}', 422, "A term must"),
        pytest.param(b" " * (wire.MAX_BODY_BYTES + 1), 413, "8,000,000 bytes", id="large"),
    ],
)
def test_bad_requests_are_told_why(served, body, status, cause):
    response = httpx2.post(
        served.url + wire.JUDGE_PATH, content=body, headers={"Authorization": f"Bearer {TOKEN}"}
    )
    assert response.status_code == status
    assert cause in response.text


def test_one_bad_request_does_not_fail_its_batch():
    batch = [[Request("gg")], [Request("gg", GuildContext(("unknown",)))], [Request("hate"), Request("gg")]]
    replies = Service(SpeltOut(), None).judge_together(batch)
    assert [reply.status for reply in replies] == [200, 422, 200]
    assert wire.Answer.model_validate_json(replies[2].body).verdicts == SpeltOut().judge(batch[2])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"host": "0.0.0.0"}, "needs a token"),
        ({"host": ""}, "needs a token"),
        ({"address": "auto"}, "needs a token"),
        ({"token": "short"}, "at least 16"),
        ({"replicas": 3, "max_replicas": 2}, "cannot be below"),
    ],
)
def test_unsafe_options_are_refused(options, cause):
    with pytest.raises(ChatrefError, match=cause):
        Options(**options)


def test_a_port_in_use_is_named(served):
    with pytest.raises(ChatrefError, match="Cannot listen"):
        Options(port=httpx2.URL(served.url).port).check_port()


def test_a_parcel_needs_no_shared_disk_and_a_broken_bundle_is_never_sent(tiny_bundle, tmp_path):
    bundle = shutil.copytree(tiny_bundle, tmp_path / "bundle")
    (tmp_path / "own" / "games").mkdir(parents=True)
    (tmp_path / "own" / "games" / "ours.yml").write_text("name: Ours\nterms:\n  bosses: [zorblat]\n")
    config = Config.load().override({"engine": {"profile": "lite", "lexicons": tmp_path / "own"}})
    watcher = Watcher(config, bundle)
    parcel = watcher.changed()
    assert watcher.changed() is None
    requests = [Request("kill zorblat", GuildContext(("ours",)), thorough=True)]
    expected = Engine.load(bundle, config=config).judge(requests)

    shutil.rmtree(bundle)
    with pytest.raises(ChatrefError):
        watcher.changed()
    shutil.rmtree(tmp_path / "own")
    assert Unpacked(parcel, config).judge(requests) == expected
