"""From a moderator's press to a new model, and back."""

import asyncio
import sys
import threading
from datetime import UTC, datetime
from functools import partial

import psutil
import pytest

from chatref.bot import cron, trainer
from chatref.bot.judges import Judges
from chatref.bot.referee import read_config
from chatref.cli.retraining.material import gather
from chatref.engine import promotion
from chatref.engine.core import Engine
from chatref.engine.errors import ChatrefError
from chatref.engine.request import Request
from tests.bot.harness import HATE, THREAT, HostBot, Server, said, text_of
from tests.support import bundles, tiny_round
from tests.support.tiny_round import MISJUDGED

GUILD = 1 << 50


@pytest.fixture
def config(config, tiny_bundle, tiny_data, tmp_path):
    (tmp_path / "corpora").symlink_to(tiny_data)
    engine = {"runtime": "torch", "device": "cpu", "model": str(tiny_bundle)}
    retraining = {
        "schedule": "0 4 * * *",
        "min_new_labels": 73,
        "discord_permission": True,
        "guilds": [GUILD],
    }
    return config.override({"data_dir": str(tmp_path), "engine": engine, "retraining": retraining})


@pytest.fixture
async def server(env, monkeypatch):
    monkeypatch.setattr(env, "create_guild", partial(env.create_guild, id=GUILD))
    server = await Server(env).enforce()
    server.owner = server.join("owner")
    env.bot.owner_id = server.owner.id
    return server


async def real_judges(config):
    judges = await Judges.load(config)
    for thread in threading.enumerate():
        if thread.name == "chatref-load":
            await asyncio.to_thread(thread.join)
    return judges


async def fire(server):
    """Let APScheduler run the job now, and wait for the round."""
    learning, fired = server.referee.learning, asyncio.Event()
    with server.env.time_context():
        learning.scheduler.add_listener(lambda event: hasattr(event, "retval") and fired.set())
        learning.scheduler.modify_job("retraining", next_run_time=datetime.now(UTC))
        await fired.wait()
        await learning._running
    await server.env.settle()


def pretend(monkeypatch, code):
    monkeypatch.setattr(trainer, "COMMAND", (sys.executable, "-c", code))


async def model(server, by, **options):
    return said(await by.slash(server.chat, "chatref model", **options))


class TestWithTheTinyModel:
    @pytest.fixture
    async def judges(self, config):
        return await real_judges(config)

    async def test_the_whole_loop(self, server, tmp_path, monkeypatch):
        monkeypatch.setattr(trainer, "COMMAND", (sys.executable, "-P", tiny_round.__file__))
        monkeypatch.setattr(trainer, "NICENESS", psutil.Process().nice())  # A busy machine would starve it.
        tiny_round.write_labels(tmp_path / "labels" / "forum.csv")
        await server.say(f"{MISJUDGED} lol")
        await server.press("Undo")

        server.wait(days=1)
        await fire(server)
        (report,) = map(text_of, server.dms(server.owner))
        assert "1 from Discord and 72 imported" in report
        assert "is now live" in report
        assert "passed the gate" in text_of(server.cards()[-1])
        await server.say(f"{MISJUDGED} ok", server.other)  # Words that nobody labelled.
        assert server.visible() == [f"{MISJUDGED} ok"]

        assert "Judging now: retrained" in await model(server, server.mod)
        assert "Only the bot's owner" in await model(server, server.admin, action="rollback")
        assert "Judging now: tiny" in await model(server, server.owner, action="rollback")
        await server.say(f"{MISJUDGED} ok", server.other)
        assert (await server.case(2)).author_id == server.other.id

    async def test_the_owner_approves_a_waiting_model(self, server, config):
        bundles.candidate(config, "newer")
        promotion.propose(config, "newer")
        assert "moderators" in await model(server, server.member)
        assert "waiting for approval" in await model(server, server.mod)
        assert "Only the bot's owner" in await model(server, server.mod, action="approve")
        assert "Judging now: newer" in await model(server, server.owner, action="approve")


async def test_another_process_follows_and_drops_no_message(config):
    judges, versions = await real_judges(config), []
    bundles.promoted(config, "newer")
    swap = asyncio.create_task(judges.follow())
    while "newer" not in versions:
        assert not swap.done() or judges.current.version == "newer"
        (verdict,) = await judges.ask(Request("i will stab you"))
        assert (verdict.label, verdict.profile) == ("threat", "full")
        versions.append(verdict.model_version)
    await swap
    assert judges.engines.lite.version == "newer"


async def test_a_bundle_that_does_not_load_leaves_the_old_one_judging(config, monkeypatch):
    def fail(*arguments, **options):
        raise ChatrefError("Too little memory.")

    judges = await real_judges(config)
    before = judges.engines
    bundles.promoted(config, "newer")
    monkeypatch.setattr(Engine, "load", fail)
    with pytest.raises(ChatrefError, match=r"newer did not load, so tiny-\w+ is still judging"):
        await judges.follow()
    await judges.follow(wait=False)  # The minute's tick does not try again so soon.
    assert judges.engines is before


async def test_labels_wait_for_permission_and_leave_when_erased_or_expired(server, config):
    async def material(**retraining):
        with server.env.time_context():
            now = server.referee.core.clock()
        return await asyncio.to_thread(gather, config.override({"retraining": retraining}), now)

    for number, (member, text) in enumerate([(server.member, THREAT), (server.other, HATE)], 1):
        await server.say(text, member)
        await server.press("Confirm", number)
    await server.say(f"{THREAT} too", server.owner)  # Nobody decides this one.
    assert [row.raw for row in (await material()).rows] == [THREAT, HATE]
    for change, reason in (({"discord_permission": False}, "Developer Policy"), ({"guilds": []}, "guilds")):
        held = await material(**change)
        assert (held.rows, "wait: 2" in held.notes[1], reason in held.notes[1]) == ([], True, True)

    await server.configure("forget", member=server.member)
    assert [row.raw for row in (await material()).rows] == [HATE]
    server.wait(days=366)
    assert (await material()).rows == []


async def test_missed_runs_are_made_up_for_once_and_a_killed_one_is_reported(server, config, monkeypatch):
    pretend(monkeypatch, "import os; os.kill(os.getpid(), 9)")
    monkeypatch.setattr(trainer, "NICENESS", psutil.Process().nice())
    before = promotion.live_version(config)
    await fire(server)
    assert server.dms(server.owner) == []  # Nothing was due.

    server.wait(days=3)
    monkeypatch.setattr(
        HostBot, "owner_id", property(lambda _: server.owner.id, lambda *_: None), raising=False
    )
    await server.restart()
    await server.env.settle()
    await fire(server)
    (report,) = map(text_of, server.dms(server.owner))
    assert ("was killed" in report, promotion.live_version(config)) == (True, before)
    assert "was killed" in await model(server, server.owner)


async def test_a_round_has_low_priority_and_ends_with_the_bot(server, monkeypatch):
    pretend(monkeypatch, "import time; time.sleep(600)")
    started, demote = asyncio.Queue(), trainer._demote
    monkeypatch.setattr(trainer, "_demote", lambda pid: (demote(pid), started.put_nowait(pid)))
    learning = server.referee.learning
    server.wait(days=1)
    with server.env.time_context():
        await learning.wake()
        process = psutil.Process(await started.get())
        assert process.nice() >= trainer.NICENESS
        await learning.stop()
        assert not process.is_running()
        assert await learning.next_run() <= server.referee.core.clock()  # Still due.


@pytest.mark.parametrize(
    ("line", "day"),
    [
        ("0 4 * * 0", 7),
        ("0 4 * * 7", 7),
        ("0 4 * * SUN", 7),
        ("0 4 * * fri-sun", 5),
        ("0 4 * * 1", 8),
        ("0 4 * * */3", 3),
        ("0 4 20 * thu", 4),
        ("0 4 * * *", 2),
    ],
)
def test_cron_lines_mean_what_they_mean_to_cron(line, day):
    monday = datetime(2026, 6, 1, 4, tzinfo=UTC)
    assert cron.next_after(line, monday) == monday.replace(day=day)


@pytest.mark.parametrize("line", ["weekly", "0 25 * * *", "0 4 * * 8", "0 4 30 2 *"])
def test_a_bad_schedule_is_refused_at_the_start(torch_config, line):
    with pytest.raises(ChatrefError, match=r"retraining\.schedule"):
        read_config(torch_config.override({"retraining": {"schedule": line}}))
