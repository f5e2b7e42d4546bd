"""Discord's rate limits, and the faults that it has now and then."""

import asyncio
import json
import random
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from aiohttp import web

Handler = Callable[[web.Request], Awaitable[web.Response]]

GLOBAL_LIMIT = 50  # Requests a second. Answers to interactions are exempt.
# Requests and seconds, for each channel or guild. Discord publishes none of these, and sends them in
# headers; the figures are assumptions.
ROUTE_LIMITS = {
    "send": (5, 5),
    "edit": (5, 5),
    "delete": (5, 5),
    "bulk_delete": (1, 1),
    "member": (5, 1),
    "time_out": (10, 10),
    "open_dm": (GLOBAL_LIMIT, 1),
}


@dataclass(frozen=True)
class Weather:
    latency: float = 0.05  # Seconds before each answer.
    throttled: float = 0.01  # The share of requests that get a 429 which no header foretold.
    unavailable: float = 0.01  # The share that get a 503. Half of them take effect all the same.
    closed_dms: float = 0.1  # The share of members whose DMs answer 403.


@dataclass
class _Window:
    ends: float = 0
    used: int = 0

    def take(self, now: float, limit: int, seconds: float) -> bool:
        if now >= self.ends:
            self.ends, self.used = now + seconds, 0
        self.used += 1
        return self.used <= limit


def answer(body: Any, status: int = 200) -> web.Response:
    """discord.py reads JSON only when the content type names no charset."""
    return web.Response(body=json.dumps(body).encode(), status=status, content_type="application/json")


class Limits:
    def __init__(self, weather: Weather) -> None:
        self._weather, self._random = weather, random.Random(0)
        self._global = _Window()
        self._windows: dict[tuple[str, str], _Window] = {}
        self.requests = Counter[str]()  # By route.
        self.refusals = Counter[str]()  # By status and cause.
        self.last_request = time.monotonic()

    def guard(self, handler: Handler) -> Handler:
        """The route is named after its handler."""

        async def guarded(request: web.Request) -> web.Response:
            self.requests[handler.__name__] += 1
            self.last_request = time.monotonic()
            response = await self._admit(request, handler)
            if response.status in (401, 403, 404):
                self.refusals[str(response.status)] += 1
            await asyncio.sleep(self._weather.latency)
            return response

        return guarded

    async def _admit(self, request: web.Request, handler: Handler) -> web.Response:
        now, route = time.monotonic(), handler.__name__
        if not request.headers.get("Authorization", "").startswith("Bot "):
            return answer({"message": "401: Unauthorized", "code": 0}, 401)
        if not self._global.take(now, GLOBAL_LIMIT, 1):
            return self._too_many("global", self._global.ends - now)
        limit, seconds = ROUTE_LIMITS[route]
        window = self._windows.setdefault((route, request.match_info.get("major", "")), _Window())
        luck = self._random.random()
        if not window.take(now, limit, seconds):
            response = self._too_many("user", window.ends - now)
        elif luck < self._weather.throttled:
            window.used -= 1
            response = self._too_many("shared", 0.5)
        elif luck < self._weather.throttled + self._weather.unavailable:
            if self._random.random() < 0.5:
                await handler(request)
            self.refusals["503 injected"] += 1
            return web.Response(status=503, text="upstream connect error")
        else:
            response = await handler(request)
        left = window.ends - now
        response.headers.update(
            {
                "X-RateLimit-Bucket": route,
                "X-RateLimit-Limit": str(limit),
                "X-RateLimit-Remaining": str(max(0, limit - window.used)),
                "X-RateLimit-Reset": f"{time.time() + left:.3f}",
                "X-RateLimit-Reset-After": f"{left:.3f}",
            }
        )
        return response

    def _too_many(self, scope: str, seconds: float) -> web.Response:
        self.refusals["429 " + {"global": "global", "user": "route", "shared": "injected"}[scope]] += 1
        body = {"message": "You are being rate limited.", "retry_after": seconds, "global": scope == "global"}
        response = answer(body, 429)
        response.headers.update({"Via": "1.1 loopback", "X-RateLimit-Scope": scope})
        if scope == "global":
            response.headers["X-RateLimit-Global"] = "true"
        return response
