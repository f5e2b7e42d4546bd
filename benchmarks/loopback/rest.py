"""The REST routes that the bot uses, and a record of what it did through them."""

import time
from collections import defaultdict
from dataclasses import dataclass

from aiohttp import web

from . import world
from .limits import Limits, Weather, answer
from .world import Json

API = "/api/v10"


@dataclass(frozen=True, slots=True)
class Posted:
    id: int
    at: float
    body: Json

    @property
    def title(self) -> str:
        return next((embed.get("title", "") for embed in self.body.get("embeds") or ()), "")


class Rest:
    def __init__(self, weather: Weather, shards: int) -> None:
        self.limits, self._weather, self._shards = Limits(weather), weather, shards
        self.deleted: dict[int, float] = {}  # When each message went.
        self.posted = defaultdict[int, list[Posted]](list)  # By channel. A DM channel has its member's id.
        self.timeouts: dict[tuple[int, int], str | None] = {}  # By guild and member.
        self.acknowledged: dict[int, float] = {}  # By interaction.
        self.answered: dict[int, float] = {}
        self._nonces: dict[tuple[int, str], Posted] = {}

    def routes(self) -> list[web.RouteDef]:
        guard, messages = self.limits.guard, API + "/channels/{major}/messages"
        return [
            web.get(API + "/users/@me", self.me),
            web.get(API + "/oauth2/applications/@me", self.application),
            web.get(API + "/gateway/bot", self.gateway),
            web.put(API + "/applications/{id}/commands", self.commands),
            web.post(API + "/interactions/{id}/{token}/callback", self.acknowledge),
            web.post(API + "/webhooks/{id}/{token}", self.follow_up),
            web.post(API + "/users/@me/channels", guard(self.open_dm)),
            web.post(messages, guard(self.send)),
            web.post(messages + "/bulk-delete", guard(self.bulk_delete)),
            web.patch(messages + "/{id}", guard(self.edit)),
            web.delete(messages + "/{id}", guard(self.delete)),
            web.get(API + "/guilds/{major}/members/{id}", guard(self.member)),
            web.patch(API + "/guilds/{major}/members/{id}", guard(self.time_out)),
        ]

    async def me(self, request: web.Request) -> web.Response:
        return answer(world.user(world.BOT_ID))

    async def application(self, request: web.Request) -> web.Response:
        return answer(world.application())

    async def gateway(self, request: web.Request) -> web.Response:
        starts = {"total": 1_000, "remaining": 1_000, "reset_after": 0, "max_concurrency": 1}
        url = f"ws://{request.host}/gateway"
        return answer({"url": url, "shards": self._shards, "session_start_limit": starts})

    async def commands(self, request: web.Request) -> web.Response:
        return answer([])

    async def acknowledge(self, request: web.Request) -> web.Response:
        self.acknowledged.setdefault(int(request.match_info["id"]), time.monotonic())
        return answer({"interaction": {"id": request.match_info["id"], "type": 3}})

    async def follow_up(self, request: web.Request) -> web.Response:
        self.answered.setdefault(int(request.match_info["token"]), time.monotonic())
        return answer(world.message(world.snowflake(), 1, world.BOT_ID, ""))

    async def open_dm(self, request: web.Request) -> web.Response:
        user_id = int((await request.json())["recipient_id"])
        return answer({"id": str(user_id), "type": 1, "recipients": [world.user(user_id)]})

    async def send(self, request: web.Request) -> web.Response:
        channel_id, body = int(request.match_info["major"]), await request.json()
        serial = channel_id - world.FIRST_MEMBER_ID
        if 0 <= serial < 1 << 32 and serial * 37 % 100 < self._weather.closed_dms * 100:
            return answer({"message": "Cannot send messages to this user", "code": 50007}, 403)
        key = (channel_id, body.get("nonce"))
        if not (body.get("enforce_nonce") and key in self._nonces):
            self._nonces[key] = Posted(world.snowflake(), time.monotonic(), body)
            self.posted[channel_id].append(self._nonces[key])
        return answer(world.message(self._nonces[key].id, channel_id, world.BOT_ID, ""))

    async def edit(self, request: web.Request) -> web.Response:
        ids = request.match_info
        return answer(world.message(int(ids["id"]), int(ids["major"]), world.BOT_ID, ""))

    async def delete(self, request: web.Request) -> web.Response:
        message_id = int(request.match_info["id"])
        if message_id in self.deleted:
            return answer({"message": "Unknown Message", "code": 10008}, 404)
        self.deleted[message_id] = time.monotonic()
        return web.Response(status=204)

    async def bulk_delete(self, request: web.Request) -> web.Response:
        ids = [int(message_id) for message_id in (await request.json())["messages"]]
        if not 2 <= len(set(ids)) == len(ids) <= 100:
            return answer({"message": "Invalid bulk delete", "code": 50016}, 400)
        for message_id in ids:
            self.deleted.setdefault(message_id, time.monotonic())
        return web.Response(status=204)

    async def member(self, request: web.Request) -> web.Response:
        key = int(request.match_info["major"]), int(request.match_info["id"])
        return answer(world.member(key[1], timed_out_until=self.timeouts.get(key)))

    async def time_out(self, request: web.Request) -> web.Response:
        key = int(request.match_info["major"]), int(request.match_info["id"])
        self.timeouts[key] = (await request.json())["communication_disabled_until"]
        return await self.member(request)
