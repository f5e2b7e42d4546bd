"""Queues, the stand-in engine, bulk deletions and grouped cards."""

import asyncio
import threading

import pytest

from chatref.bot.judges import LOADING, Engines, Judges
from chatref.bot.queues import FairQueue
from chatref.engine.core import Engine
from chatref.engine.errors import ChatrefError
from chatref.engine.request import GuildContext, Request
from chatref.engine.verdict import Flag
from tests.bot.harness import THREAT, ScriptedJudge, Server, answer, text_of


def test_guilds_take_turns_and_the_busiest_gives_way():
    queue = FairQueue(4)
    spilled = [
        queue.put(guild, item) for guild, item in [(1, "a"), (1, "b"), (1, "c"), (1, "d"), (2, "x"), (3, "y")]
    ]
    assert spilled == [None, None, None, None, "a", "b"]
    assert (sorted(queue.take(3)), queue.take(9), len(queue)) == (["c", "x", "y"], ["d"], 0)


@pytest.mark.parametrize("limits", [{"queue_size": 4, "batch_size": 4}])
async def test_a_flood_goes_to_lite_and_leaves_other_guilds_alone(server, judges):
    quiet = await Server(server.env, "Quiet").enforce()
    for number in range(30):
        server.env.backend.create_message(
            server.chat.id, server.other.id, f"a long enough flood line, number {number}"
        )
    await quiet.say(THREAT)
    main, lite = (sum(map(len, engine.batches)) for engine in (judges.engines.main, judges.engines.lite))
    assert (main + lite, lite > 0, max(map(len, judges.engines.main.batches))) == (31, True, 4)
    assert quiet.timeout() is not None
    assert [sum("light model" in note for note in place.notes()) for place in (server, quiet)] == [1, 0]


@pytest.mark.parametrize("limits", [{"queue_size": 2, "overflow_size": 2}])
async def test_no_message_is_skipped_in_silence(server):
    await server.burst((server.other, f"a long enough flood line, number {number}") for number in range(10))
    assert sum("skipped messages" in note for note in server.notes()) == 1
    assert "4 messages judged, 2 by the light model, 6 skipped" in await server.configure("stats")


@pytest.mark.parametrize("trouble", ["loading", "failing"])
async def test_lite_stands_in_and_never_times_out(server, judge, judges, errors, trouble):
    if trouble == "loading":
        judges.engines = Engines(None, judges.engines.lite, LOADING)
    else:
        judge.error = RuntimeError(f"choked on {THREAT}")
    for member in (server.member, server.other):
        await server.say(THREAT, member)
    assert (server.visible(), server.timeout()) == ([], None)
    assert Flag.DEGRADED in (await server.case()).exhibit.verdict.flags
    assert "Degraded" in text_of(server.card())
    assert sum("light model" in note for note in server.notes()) == 1
    assert THREAT not in "".join(errors)
    errors.clear()

    judges.swap(ScriptedJudge())
    await server.say(THREAT, server.mod)
    assert server.timeout(server.mod) is not None


@pytest.mark.parametrize("fails", [False, True])
async def test_lite_judges_while_full_loads(config, monkeypatch, fails):
    release = threading.Event()

    def load(profile, config):
        if profile == "full" and release.wait() and fails:
            raise ChatrefError("Too little memory.")
        return ScriptedJudge(profile)

    monkeypatch.setattr(Engine, "load", load)
    judges, requests = await Judges.load(config), [Request(THREAT, GuildContext())]
    (loader,) = (thread for thread in threading.enumerate() if thread.name == "chatref-load")
    assert judges.judge(requests)[1] == LOADING
    release.set()
    await asyncio.to_thread(loader.join)
    (verdict,), trouble = judges.judge(requests)
    assert (verdict.profile, "could not be loaded" in trouble) == ("lite" if fails else "full", fails)


async def test_a_raid_is_deleted_in_bulk_and_its_cards_are_grouped(server, monkeypatch):
    raiders = [server.join(f"raider{number}") for number in range(8)]
    board, request, filed = server.referee.board, server.env.bot.http.request, asyncio.Event()
    show, shown = board.show, set()

    async def rate_limited(route, **options):
        """The first card waits until the rest are due."""
        if route.channel_id == server.review.id:
            await filed.wait()
        return await request(route, **options)

    def counted(case):
        show(case)
        shown.add(case.number)
        if len(shown) == len(raiders):
            filed.set()

    monkeypatch.setattr(server.env.bot.http, "request", rate_limited)
    monkeypatch.setattr(board, "show", counted)
    await server.burst((raider, THREAT) for raider in raiders)
    assert server.visible() == []
    assert (server.requests("DELETE"), len(server.requests("POST", "bulk-delete"))) == ([], 1)
    assert len(server.cards()) <= 2
    assert await server.referee.core.store.cases.unsettled() == []

    opened = answer(await server.mod.select(server.cards()[-1], ["8"]))
    await server.mod.click(opened, label="Undo")
    assert (server.timeout(raiders[6]) is None, server.timeout(raiders[7]) is None) == (False, True)


async def test_a_message_that_breaks_the_engines_does_not_cost_its_batch(server, judges, monkeypatch, errors):
    for engine in (judges.engines.main, judges.engines.lite):
        monkeypatch.setattr(
            engine, "_verdict", lambda r, usual=engine._verdict: usual(r) if "poison" not in r.text else 1 / 0
        )
    await server.burst([(server.other, "poison"), (server.member, THREAT)])
    assert (server.visible(), server.timeout() is None) == (["poison"], False)
    assert sum("skipped messages" in note for note in server.notes()) == 1
    errors.clear()
