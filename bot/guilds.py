"""Each guild's settings, lexicon and precedents, cached until they change."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from chatref.bot.limits import Clock
from chatref.bot.posts import Post
from chatref.bot.settings import GuildSettings
from chatref.bot.store import Store
from chatref.engine.cleaning import fingerprint
from chatref.engine.lexicons import Lexicons
from chatref.engine.policy import Ladder
from chatref.engine.request import Entry, GuildContext, Precedent, Request


@dataclass(frozen=True, slots=True)
class Rules:
    settings: GuildSettings
    ladder: Ladder
    context: GuildContext
    precedents: Mapping[str, Precedent]  # By fingerprint.

    def exempts(self, post: Post) -> bool:
        """Moderators quote what they discuss, so the review channel is exempt too."""
        settings = self.settings
        return (
            settings.review_channel in post.places
            or any(place in settings.exempt_channels for place in post.places)
            or any(role in settings.exempt_roles for role in post.roles or ())
        )

    def request(self, text: str, *, thorough: bool = False) -> Request:
        precedent = self.precedents.get(fingerprint(text)) if self.precedents else None
        return Request(text, self.context, precedent, thorough=thorough, tags=thorough)


class Guilds:
    def __init__(self, store: Store, ladder: Ladder, lexicons: Lexicons, clock: Clock) -> None:
        self._store, self._ladder, self._lexicons, self._clock = store, ladder, lexicons, clock
        self._rules: dict[int, Rules] = {}
        self._lock = asyncio.Lock()  # A load must not overwrite a change that was made meanwhile.

    async def rules(self, guild_id: int) -> Rules:
        if guild_id not in self._rules:
            async with self._lock:
                if guild_id not in self._rules:
                    await self._load(guild_id)
        return self._rules[guild_id]

    async def change(self, guild_id: int, moderator_id: int, summary: str, **fields: Any) -> Rules:
        await self._store.guilds.change(guild_id, fields, moderator_id, summary, self._clock())
        return await self.reload(guild_id)

    async def change_entries(
        self, guild_id: int, moderator_id: int, summary: str, add: Sequence[Entry] = (), remove: str = ""
    ) -> Rules:
        await self._store.guilds.change_entries(guild_id, add, remove, moderator_id, summary, self._clock())
        return await self.reload(guild_id)

    async def reload(self, guild_id: int) -> Rules:
        async with self._lock:
            return await self._load(guild_id)

    def drop(self, guild_id: int) -> None:
        self._rules.pop(guild_id, None)

    async def _load(self, guild_id: int) -> Rules:
        settings = await self._store.guilds.settings(guild_id)
        context = GuildContext(
            games=tuple(game for game in settings.games if game in self._lexicons.packs),
            entries=await self._store.guilds.entries(guild_id),
            sensitivity=settings.sensitivity,
            reclaimed=settings.reclaimed,
        )
        # The engine compiles each context once, so an equal one keeps its identity.
        if (old := self._rules.get(guild_id)) and _fields(old.context) == _fields(context):
            context = old.context
        ladder = self._ladder
        if settings.ladder:
            ladder = Ladder.model_validate(ladder.model_dump() | settings.ladder)
        precedents = await self._store.labels.precedents(guild_id)
        rules = self._rules[guild_id] = Rules(settings, ladder, context, precedents)
        return rules


def _fields(context: GuildContext) -> tuple[object, ...]:
    return context.games, context.entries, context.sensitivity, context.reclaimed
