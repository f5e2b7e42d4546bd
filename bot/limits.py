"""Counting events against a limit, by the bot's one clock."""

from collections import deque
from collections.abc import Callable, Hashable
from datetime import datetime

from cachetools import TTLCache

Clock = Callable[[], datetime]


class Limiter:
    """At most `count` events for one key in any `seconds`."""

    def __init__(self, count: int, seconds: float, clock: Clock) -> None:
        self._count, self._seconds = count, seconds
        self._events = TTLCache[Hashable, deque[float]](100_000, seconds, lambda: clock().timestamp())
        self._clock = clock

    def full(self, key: Hashable) -> bool:
        horizon = self._clock().timestamp() - self._seconds
        return sum(at > horizon for at in self._events.get(key, ())) >= self._count

    def note(self, key: Hashable) -> None:
        events = self._events.get(key) or deque(maxlen=self._count)
        events.append(self._clock().timestamp())
        self._events[key] = events

    def allow(self, key: Hashable) -> bool:
        if self.full(key):
            return False
        self.note(key)
        return True
