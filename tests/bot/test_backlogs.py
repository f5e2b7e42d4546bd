"""What happens while work piles up: shared transactions, and what may not wait behind what."""

import asyncio
import gc
import sys
from datetime import timedelta

import discord
import pytest
from sqlalchemy import event

from chatref.bot.case import Kind, Source, State
from chatref.bot.history import History
from chatref.bot.posts import Post
from chatref.bot.review import Press
from chatref.bot.tuning import tune_interpreter
from chatref.engine.errors import ChatrefError
from chatref.engine.labels import Label
from tests.bot.harness import HATE, THREAT, UNSURE, Server
from tests.support.databases import on_both


@pytest.fixture
def statements(server):
    seen = []

    def note(connection, cursor, statement, parameters, context, many):
        """SQLite runs an `executemany` row by row."""
        seen.extend([statement] * (len(parameters) if many and connection.dialect.name == "sqlite" else 1))

    engine = server.referee.core.store.database.engine.sync_engine
    event.listen(engine, "before_cursor_execute", note)
    return seen


@on_both
async def test_a_batch_from_several_guilds_is_filed_in_one_go(server, statements):
    places = [server, await Server(server.env, "Second").enforce()]
    for place, member in [(place, place.join(f"raider{number}")) for place in places for number in range(6)]:
        for text in (HATE, THREAT):
            server.env.backend.create_message(place.chat.id, member.id, f"{text}, as you well know")
    await server.env.settle(idle=0.002)
    assert sum(statement.startswith("INSERT INTO quotes") for statement in statements) == 1
    for place in places:
        cases = await server.referee.core.store.cases.many(place.guild.id, range(1, 20))
        found = [(case.number, len(case.exhibits), case.strike, case.settled) for case in cases]
        assert (found, place.visible()) == ([(number, 2, True, True) for number in range(1, 7)], [])


@on_both
async def test_changes_share_a_transaction_and_a_bad_one_fails_alone(server, statements):
    await server.say(UNSURE)
    cases = server.referee.core.store.cases

    def report(user_id, number=1):
        return cases.amend(server.guild.id, number, lambda case: case.reporters.append(user_id))

    statements.clear()
    copies = await asyncio.gather(*map(report, range(30)))
    assert sum(statement.startswith("INSERT INTO cases") for statement in statements) == 2
    assert len(set(map(id, copies))) == 30

    broken = cases.amend(server.guild.id, 1, lambda case: case.reporters.append(1 // 0))
    outcomes = await asyncio.gather(report(30), report(0, 99), broken, report(31), return_exceptions=True)
    assert [type(outcome) for outcome in outcomes[1:3]] == [ChatrefError, ZeroDivisionError]
    assert (await server.case()).reporters == list(range(32))


async def test_nothing_waits_behind_a_backlog_of_dms(server, monkeypatch):
    """The DMs go out only once every card, every timeout and a moderator's undo have."""
    raiders = [server.join(f"raider{number}") for number in range(8)]
    referee, create_dm = server.referee, server.env.bot.create_dm
    cases, released, stuck = referee.core.store.cases, asyncio.Event(), set()

    async def slow_dm(user):
        if not released.is_set() and len(stuck) < 5:
            stuck.add(user.id)
            await released.wait()
        return await create_dm(user)

    async def moderate():
        while True:
            found = await cases.many(server.guild.id, range(1, 9))
            queued = [case for case in found if case.author_id not in stuck]
            if len(stuck) == 5 and len(queued) == 3 and all(c.timeout and c.announced for c in queued):
                break
        press = Press(server.guild.id, queued[0].number, 0, server.mod.id)
        undone = await referee.review.label(press, Label.NON_TOXIC, "undo")
        released.set()
        return undone

    monkeypatch.setattr(server.env.bot, "create_dm", slow_dm)
    moderating = asyncio.create_task(moderate())
    try:
        await server.burst((raider, THREAT) for raider in raiders)
    finally:
        moderating.cancel()
    assert (await moderating).find(Kind.LIFT, State.DONE)
    await referee.core.tasks.drain(30)  # The simulator does not wait for work that the test's own task began.
    assert [len(server.dms(raider)) for raider in raiders] == [1] * 8
    assert await cases.unsettled() == []


@pytest.mark.parametrize(("before", "after"), [(700, 10_000), (50_000, 50_000), (0, 0)])
def test_the_interpreter_is_tuned_unless_the_host_has_gone_further(before, after):
    thresholds, interval = gc.get_threshold(), sys.getswitchinterval()
    try:
        gc.set_threshold(before)
        sys.setswitchinterval(0.005)
        tune_interpreter()
        assert (gc.get_threshold()[0], sys.getswitchinterval() < 0.001) == (after, True)
    finally:
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(interval)


def test_a_silent_channel_is_forgotten():
    start = discord.utils.utcnow()

    def post(number, channel_id, minutes):
        at = start + timedelta(minutes=minutes)
        return Post(1, (channel_id,), (number,), number, "name", None, Source.MESSAGE, f"line {number}", at)

    history = History(lambda: start)
    for said in (post(1, 10, 0), post(2, 20, 0), *(post(number, 10, 20) for number in (3, 4, 5))):
        history.add(said)
    assert [remark.message_id for remark in history.before(post(6, 10, 40))] == [3, 4, 5]
    assert history.before(post(7, 20, 40)) == ()
    for author_id in (1, 3, 4, 5):
        history.forget(1, author_id)
    assert history.before(post(8, 10, 41)) == ()
