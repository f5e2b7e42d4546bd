"""A bounded queue in which guilds take turns."""

from collections import deque
from typing import Generic, TypeVar

T = TypeVar("T")


class FairQueue(Generic[T]):
    def __init__(self, limit: int | None = None) -> None:
        self._limit = limit
        self._lines: dict[int, deque[T]] = {}  # In the order of their turns.
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def put(self, guild_id: int, item: T) -> T | None:
        """When there is no room, the oldest item of the guild with the most waiting is handed back."""
        self._lines.setdefault(guild_id, deque()).append(item)
        self._size += 1
        if self._limit is None or self._size <= self._limit:
            return None
        return self._pop(max(self._lines, key=lambda key: len(self._lines[key])))

    def take(self, count: int) -> list[T]:
        return [self._pop(next(iter(self._lines))) for _ in range(min(count, self._size))]

    def _pop(self, guild_id: int) -> T:
        line = self._lines.pop(guild_id)
        item = line.popleft()
        self._size -= 1
        if line:
            self._lines[guild_id] = line
        return item
