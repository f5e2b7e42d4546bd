"""Sharing out the global rate limit. The loop's clock jumps to each timer, so nothing here waits."""

import asyncio
import selectors
from collections import Counter
from types import SimpleNamespace

import discord
import pytest

from chatref.bot.api import Api
from chatref.bot.deleter import Deleter
from chatref.bot.pacing import Lane, Pacer
from chatref.bot.tasks import Tasks


class JumpingLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self.now, selector = 0.0, selectors.DefaultSelector()
        select = selector.select

        def jump(timeout):
            assert timeout is not None, "every task waits, and no timer is set"
            self.now += timeout
            return select(0)

        selector.select = jump
        super().__init__(selector)

    def time(self):
        return self.now


@pytest.fixture
def run():
    loop = JumpingLoop()
    yield loop.run_until_complete
    loop.close()


def paced(shard_ids=None, shard_count=None):
    api = Api(discord.utils.utcnow)
    api.pace(SimpleNamespace(http=object(), shard_ids=shard_ids, shard_count=shard_count))
    return api


async def now():
    return asyncio.get_running_loop().time()


async def order(pacer, wanted):
    """The (lane, guild) pairs in the order of their turns."""
    served = []

    async def wait(lane, guild_id):
        await pacer.turn(lane, guild_id)
        served.append((lane, guild_id))

    await asyncio.gather(*(wait(*pair) for pair in wanted))
    return served


@pytest.mark.parametrize("processes", [[None], [[0], [1, 2, 3]]])
def test_no_second_holds_more_than_fifty_requests(run, processes):
    async def flood():
        apis = [paced(shard_ids, 4) for shard_ids in processes]
        return await asyncio.gather(*(api.call(n, "card", now) for api in apis for n in range(200)))

    times = run(flood())
    assert 40 <= max(sum(start <= at < start + 1 for at in times) for start in times) <= 50


def test_deletions_overtake_dms_and_nothing_starves(run):
    lanes = (Lane.NOTICE, Lane.CARD, Lane.PUNISH, Lane.DELETE)
    served = run(order(Pacer(40, 1), [(lane, 1) for lane in lanes for _ in range(200)]))
    early, late = (Counter(lane for lane, _ in part) for part in (served[:50], served[100:200]))
    assert (early[Lane.DELETE] > 25, late[Lane.DELETE] > 85) == (True, True)
    assert set(early) == set(late) == set(lanes)


def test_a_flooded_guild_does_not_hold_up_another(run):
    served = run(order(Pacer(40, 1), [(Lane.DELETE, 1)] * 100 + [(Lane.DELETE, 2)]))
    assert served.index((Lane.DELETE, 2)) <= 2


def test_a_moderators_request_goes_ahead_of_the_backlog(run):
    async def decide(api):
        with api.hurry():
            return await api.call(1, "notice", now)

    async def race():
        api = paced()
        return await asyncio.gather(*(api.call(1, "notice", now) for _ in range(100)), decide(api))

    *backlog, decision = run(race())
    assert sum(at < decision for at in backlog) < 10


def test_a_cancelled_request_gives_up_its_turn(run):
    async def cancel_one():
        pacer = Pacer(1, 1)
        turns = [asyncio.create_task(pacer.turn(Lane.CARD, 1)) for _ in range(3)]
        await turns[0]
        turns[1].cancel()
        await turns[2]
        return await now()

    assert run(cancel_one()) == pytest.approx(1, abs=0.01)


def test_deletions_that_pile_up_while_waiting_go_in_one_request(run):
    requests = []

    async def delete_messages(messages, reason):
        requests.append(len(messages))

    channel = SimpleNamespace(
        permissions_for=lambda _: discord.Permissions.all(), delete_messages=delete_messages
    )
    guild = SimpleNamespace(id=1, me=None, get_channel_or_thread=lambda _: channel)
    core = SimpleNamespace(api=paced(), tasks=Tasks(), clock=discord.utils.utcnow)
    deleter, first = Deleter(core), discord.utils.time_snowflake(discord.utils.utcnow())

    async def delete(number):
        await asyncio.sleep(number / 10)
        await deleter.delete(guild, SimpleNamespace(source=None, channel_id=2, message_ids=(first + number,)))

    async def raid():
        others = (core.api.call(guild_id, "delete", now) for guild_id in range(2, 60))
        await asyncio.gather(*others, *map(delete, range(5)))

    run(raid())
    assert requests == [5]
