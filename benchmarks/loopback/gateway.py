"""The gateway: shards, heartbeats, and RESUME with a replay of what was missed."""

import asyncio
import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import web

from . import world
from .world import Guild, Json

HEARTBEAT_SECONDS = 2  # Discord's is about 41, which would give a minute's run one sample.
_DISPATCH, _HEARTBEAT, _IDENTIFY, _RESUME, _RECONNECT, _HELLO, _ACK = 0, 1, 2, 6, 7, 10, 11


@dataclass
class _Session:
    frames: list[str] = field(default_factory=list)  # A frame's sequence number is its index plus one.
    grown: asyncio.Event = field(default_factory=asyncio.Event)
    socket: web.WebSocketResponse | None = None

    async def pump(self, socket: web.WebSocketResponse, sent: int) -> None:
        with suppress(ConnectionError):
            while self.socket is socket:
                if sent < len(self.frames):
                    await socket.send_str(self.frames[sent])
                    sent += 1
                else:
                    self.grown.clear()
                    await self.grown.wait()


class Gateway:
    def __init__(self, guilds: Sequence[Guild], shards: int) -> None:
        self.guilds, self.shards = guilds, shards
        self.lateness: list[float] = []  # Of each heartbeat, in seconds.
        self.identifies = self.resumes = self.replayed = 0
        self._sessions: dict[int, _Session] = {}

    def dispatch(self, shard: int, event: str, data: Json) -> None:
        session = self._sessions[shard]
        session.frames.append(
            json.dumps({"op": _DISPATCH, "t": event, "s": len(session.frames) + 1, "d": data})
        )
        session.grown.set()

    async def reconnect(self, away: float = 0.5) -> None:
        """Every shard misses its events for `away` seconds, and is then told to reconnect."""
        sockets = [session.socket for session in self._sessions.values() if session.socket is not None]
        for session in self._sessions.values():
            session.socket = None
        await asyncio.sleep(away)
        for socket in sockets:
            await socket.send_json({"op": _RECONNECT, "d": None})

    async def connect(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        await socket.send_json({"op": _HELLO, "d": {"heartbeat_interval": HEARTBEAT_SECONDS * 1_000}})
        pump, last_beat = None, None
        try:
            async for frame in socket:
                payload = frame.json()
                if payload["op"] == _HEARTBEAT:
                    now = time.monotonic()
                    if last_beat:
                        self.lateness.append(now - last_beat - HEARTBEAT_SECONDS)
                    last_beat = now
                    await socket.send_json({"op": _ACK})
                elif payload["op"] in (_IDENTIFY, _RESUME):
                    if payload["op"] == _IDENTIFY:
                        session, sent = self._identify(payload["d"], f"ws://{request.host}/gateway"), 0
                    else:
                        session, sent = self._resume(payload["d"]), payload["d"]["seq"]
                    session.socket = socket
                    pump = asyncio.create_task(session.pump(socket, sent))
        finally:
            if pump:
                pump.cancel()
        return socket

    def _identify(self, data: Json, url: str) -> _Session:
        shard = data.get("shard", [0])[0]
        self.identifies += 1
        session = self._sessions[shard] = _Session()
        guilds = [guild for guild in self.guilds if guild.shard(self.shards) == shard]
        ready = {
            "user": world.user(world.BOT_ID),
            "application": {"id": str(world.BOT_ID), "flags": 0},
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": str(shard),
            "resume_gateway_url": url,
            "shard": [shard, self.shards],
        }
        self.dispatch(shard, "READY", ready)
        for guild in guilds:
            self.dispatch(shard, "GUILD_CREATE", guild.json())
        return session

    def _resume(self, data: Json) -> _Session:
        shard = int(data["session_id"])
        self.resumes += 1
        self.replayed += len(self._sessions[shard].frames) - data["seq"]
        self.dispatch(shard, "RESUMED", {})
        return self._sessions[shard]
