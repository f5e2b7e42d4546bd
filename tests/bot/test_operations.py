"""Several processes, a service that is down, and the endpoints."""

import asyncio
import socket
from datetime import UTC, datetime, timedelta
from functools import partial

import aiohttp
import pytest
import simcord
from prometheus_client.parser import text_string_to_metric_families

from chatref.bot import leases
from chatref.bot.host import Host
from chatref.bot.judges import Judges
from chatref.bot.referee import read_config
from chatref.bot.store import Store
from chatref.bot.store import database as databases
from chatref.engine.core import Engine
from chatref.engine.errors import ChatrefError
from tests.bot.harness import THREAT, ScriptedJudge, Server, buttons, said
from tests.support.databases import on_both

NOON = datetime(2026, 6, 1, 12, tzinfo=UTC)


@pytest.fixture
async def stores(database_url, tmp_path):
    """Two processes' connections, opened at once."""
    url = databases.database_url(database_url, tmp_path)
    opened = await asyncio.gather(*(databases.Database.open(url) for _ in range(2)))
    yield [Store(database) for database in opened]
    for database in opened:
        await database.close()


@on_both
async def test_one_process_runs_a_job_and_only_once(stores):
    runs = []

    async def work():
        runs.append(1)

    def attempt(store, now):
        return leases.run_once(store.jobs, lambda: now, "job", now, work)

    for now in (NOON, NOON + timedelta(hours=1)):
        assert sum(await asyncio.gather(*(attempt(store, now) for store in stores * 4))) == 1
    assert len(runs) == 2


@on_both
async def test_a_dead_processes_job_is_taken_over_when_its_lease_ends(stores):
    first, second = (store.jobs for store in stores)
    end = NOON + leases.LEASE
    assert await first.claim("job", "first", NOON, NOON, end)
    assert not await second.claim("job", "second", NOON, end, end + leases.LEASE)
    assert await second.claim("job", "second", NOON, end + timedelta(seconds=1), end + leases.LEASE)
    assert not await first.renew("job", "first", end + leases.LEASE)


async def test_a_process_that_has_lost_its_lease_stops(stores, monkeypatch):
    monkeypatch.setattr(leases, "RENEW_SECONDS", 0.01)
    late = NOON + 2 * leases.LEASE

    async def work():
        await stores[1].jobs.claim("job", "other", NOON, late, late + leases.LEASE)
        await asyncio.Event().wait()

    assert not await leases.run_once(stores[0].jobs, lambda: NOON, "job", NOON, work)
    assert await stores[1].jobs.renew("job", "other", late)


@on_both
async def test_an_appeal_on_shard_0_reaches_a_guild_on_another_shard(config, judges, errors, monkeypatch):
    def process(*shards):
        return Host(config.override({"bot": {"shard_count": 2, "shard_ids": shards}}), judges)

    async def switch(*shards):
        """The simulator connects one process at a time."""
        await env.bot.referee.close()
        await env.restart_bot(process(*shards))

    async with simcord.run(process(0, 1), settle_timeout=60) as env:
        monkeypatch.setattr(env, "create_guild", partial(env.create_guild, shard_id=1))
        server = await Server(env).enforce()
        await server.say(THREAT)

        await switch(0)
        assert not env.bot.guilds
        user = server.member.user
        dialog = await user.click(server.dms()[0], label="Appeal")
        assert "with the moderators" in said(await user.submit_modal(dialog, {"statement": "A quote."}))
        assert not any("appealed" in note for note in server.notes())

        await switch(1)
        await server.sweep()
        assert buttons(server.card()) == ["Uphold", "Reduce", "Overturn", "Explain"]
        assert sum("has been appealed" in note for note in server.notes()) == 1
        await env.bot.referee.close()


@pytest.mark.parametrize(
    "shards", [{"shard_ids": [0]}, {"shard_count": 2, "shard_ids": [2]}, {"shard_count": 2, "shard_ids": []}]
)
def test_shards_that_cannot_be_are_refused(config, shards):
    with pytest.raises(ChatrefError, match="shard_ids"):
        read_config(config.override({"bot": shards}))


class TestMonitoring:
    @pytest.fixture
    def config(self, config):
        return config.override({"monitoring": {"port": 0}})

    async def get(self, server, path):
        ((host, port),) = server.referee.monitor.runner.addresses
        assert host == "127.0.0.1"
        async with aiohttp.ClientSession() as session, session.get(f"http://{host}:{port}{path}") as response:
            if path == "/health":
                return response.status, (await response.json())["status"]
            families = text_string_to_metric_families(await response.text())
            return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}

    async def test_the_figures_follow_what_the_bot_does(self, server):
        server.env.inject_error("DELETE", f"/channels/{server.chat.id}/messages/*", status=403, code=50013)
        await server.say("gg", server.other)
        await server.say(THREAT)
        await server.sweep()
        expected = {
            ("chatref_verdicts_total", "non_toxic"): 1,
            ("chatref_verdicts_total", "threat"): 1,
            ("chatref_latency_seconds_count",): 2,
            ("chatref_failed_actions_total", "delete"): 1,
            ("chatref_failed_actions_total", "timeout"): 0,
            ("chatref_queue_depth",): 0,
            ("chatref_degraded_seconds_total",): 0,
            ("chatref_model_info", "full", "scripted"): 1,
        }
        figures = await self.get(server, "/metrics")
        assert {name: figures[name] for name in expected} == expected

    async def test_health_fails_with_the_database(self, server, monkeypatch):
        async def refuse(query):
            raise ConnectionRefusedError

        assert await self.get(server, "/health") == (200, "ok")
        monkeypatch.setattr(server.referee.core.store.database, "rows", refuse)
        assert await self.get(server, "/health") == (503, "down")

    async def test_a_port_that_is_taken_is_named(self, server, config, judges):
        ((_, port),) = server.referee.monitor.runner.addresses
        with pytest.raises(ChatrefError, match=f"cannot listen on 127.0.0.1:{port}"):
            await Host(config.override({"monitoring": {"port": port}}), judges).setup_hook()


class TestWithTheServiceDown:
    config, get = TestMonitoring.config, TestMonitoring.get

    @pytest.fixture
    async def judges(self, config, monkeypatch):
        def load(profile, config):
            assert profile == "lite"  # No transformer is loaded here.
            return ScriptedJudge(profile)

        monkeypatch.setattr(Engine, "load", load)
        with socket.socket() as ours:  # Bound and never listening, so every connection is refused.
            ours.bind(("127.0.0.1", 0))
            url = f"http://127.0.0.1:{ours.getsockname()[1]}"
            yield await Judges.load(config.override({"engine": {"url": url}}))

    async def test_lite_stands_in_and_everyone_is_told(self, server, errors):
        await server.say(THREAT)
        assert (server.visible(), server.timeout(), len(server.cards())) == ([], None, 1)
        assert sum("are not answering" in note for note in server.notes()) == 1
        assert "cannot be reached" in errors.pop()
        assert await self.get(server, "/health") == (200, "degraded")
        await server.env.advance_time(5)  # The simulator's clock, which otherwise stands still.
        await server.say("gg", server.other)
        figures = await self.get(server, "/metrics")
        assert figures["chatref_degraded_messages_total",] == 2
        assert figures["chatref_degraded_seconds_total",] == pytest.approx(5)
