"""The gateway and the REST routes on one port, and the things that members do."""

import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aiohttp import web

from . import world
from .gateway import Gateway
from .limits import Weather
from .rest import Rest
from .world import Guild

_COMPONENT, _MODAL_SUBMIT = 3, 5


@dataclass(frozen=True, slots=True)
class Said:
    id: int
    at: float
    guild: Guild
    channel_id: int
    author_id: int
    text: str


class Discord:
    """It keeps rate limits, deletions, timeouts and nonces. It checks no permissions."""

    def __init__(self, guilds: Sequence[Guild], shards: int, weather: Weather) -> None:
        self.guilds = guilds
        self.gateway, self.rest = Gateway(guilds, shards), Rest(weather, shards)
        self.port = 0

    @asynccontextmanager
    async def listening(self) -> AsyncIterator["Discord"]:
        app = web.Application()
        app.add_routes([web.get("/gateway", self.gateway.connect), *self.rest.routes()])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            self.port = runner.addresses[0][1]
            yield self
        finally:
            await runner.cleanup()

    def say(self, guild: Guild, channel_id: int, author_id: int, text: str) -> Said:
        said = Said(world.snowflake(), time.monotonic(), guild, channel_id, author_id, text)
        self.deliver(said)
        return said

    def deliver(self, said: Said) -> None:
        data = world.message(said.id, said.channel_id, said.author_id, said.text)
        data |= {"guild_id": str(said.guild.id), "member": world.member(said.author_id)}
        self.gateway.dispatch(said.guild.shard(self.gateway.shards), "MESSAGE_CREATE", data)

    def press(self, guild: Guild, custom_id: str) -> int:
        """A moderator presses a button. Returns the interaction's id."""
        interaction_id = world.snowflake()
        data = world.interaction(interaction_id, _COMPONENT, {"custom_id": custom_id, "component_type": 2})
        data |= {
            "guild_id": str(guild.id),
            "channel": {"id": str(guild.review_channel), "type": 0},
            "member": world.member(world.MODERATOR_ID, guild.moderator_role),
        }
        self.gateway.dispatch(guild.shard(self.gateway.shards), "INTERACTION_CREATE", data)
        return interaction_id

    def submit_in_dm(self, user_id: int, custom_id: str, **fields: str) -> int:
        """A member submits a dialog in their DMs, which always arrives on shard 0."""
        interaction_id = world.snowflake()
        components = [
            {"type": 18, "component": {"type": 4, "custom_id": name, "value": value}}
            for name, value in fields.items()
        ]
        data = world.interaction(
            interaction_id, _MODAL_SUBMIT, {"custom_id": custom_id, "components": components}
        )
        user = world.user(user_id)
        data |= {"user": user, "channel": {"id": str(user_id), "type": 1, "recipients": [user]}}
        self.gateway.dispatch(0, "INTERACTION_CREATE", data)
        return interaction_id
