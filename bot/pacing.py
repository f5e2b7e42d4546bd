"""Discord's global rate limit, shared out. discord.py only learns of that limit by being refused."""

import asyncio
from enum import Enum, auto

from chatref.bot.queues import FairQueue

# No second may hold more than 50 requests, so the rate and the burst together stay below that.
RATE = 42.0
BURST = 6.0


class Lane(Enum):
    ASKED = auto()  # A person is waiting for it.
    DELETE = auto()
    PUNISH = auto()
    CARD = auto()
    NOTICE = auto()


# Each lane's share of the turns while all are busy. What one leaves, the others get.
_WEIGHTS = {Lane.ASKED: 40, Lane.DELETE: 12, Lane.PUNISH: 3, Lane.CARD: 3, Lane.NOTICE: 1}
_OVERDUE_SECONDS = 1  # Once deletions wait this long, they get the weight below.
_OVERDUE_WEIGHT = 60


class Pacer:
    """A token bucket. When it is empty, lanes take turns by weight, and guilds take turns in each lane."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._tokens, self._filled_at = burst, 0.0
        self._waiting = {lane: FairQueue[tuple[asyncio.Future[None], float]]() for lane in Lane}
        self._spent = dict.fromkeys(Lane, 0.0)  # Turns over weight. The lane that has spent least is next.
        self._level = 0.0
        self._dealer: asyncio.Task[None] | None = None

    async def turn(self, lane: Lane, guild_id: int) -> None:
        loop = asyncio.get_running_loop()
        if self._dealer is None:
            if self._refill(loop.time()) >= 1:
                self._tokens -= 1
                return
            self._dealer = loop.create_task(self._deal())
        self._spent[lane] = max(self._spent[lane], self._level)  # An idle lane saves nothing up.
        granted = loop.create_future()
        self._waiting[lane].put(guild_id, (granted, loop.time()))
        await granted

    def _refill(self, now: float) -> float:
        self._tokens = min(self._burst, self._tokens + max(0, now - self._filled_at) * self._rate)
        self._filled_at = now
        return self._tokens

    async def _deal(self) -> None:
        try:
            while busy := [lane for lane in Lane if self._waiting[lane]]:
                now = asyncio.get_running_loop().time()
                if self._refill(now) < 1:
                    await asyncio.sleep(max(0.001, (1 - self._tokens) / self._rate))
                    continue
                lane = min(busy, key=self._spent.__getitem__)
                ((granted, since),) = self._waiting[lane].take(1)
                if not granted.cancelled():
                    overdue = lane is Lane.DELETE and now - since > _OVERDUE_SECONDS
                    self._level = self._spent[lane]
                    self._spent[lane] += 1 / (_OVERDUE_WEIGHT if overdue else _WEIGHTS[lane])
                    self._tokens -= 1
                    granted.set_result(None)
        finally:
            self._dealer = None
