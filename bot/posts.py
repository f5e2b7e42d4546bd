"""What members see of a message or a thread, as plain data."""

import hashlib
from dataclasses import dataclass, replace
from datetime import datetime

import discord

from chatref.bot.case import Exhibit, Remark, Source
from chatref.engine.verdict import Verdict

_WRITTEN_BY_MEMBERS = (discord.MessageType.default, discord.MessageType.reply)


@dataclass(frozen=True, slots=True)
class Post:
    guild_id: int
    places: tuple[int, ...]  # The channel, then its parent and its category.
    message_ids: tuple[int, ...]
    author_id: int
    author_name: str
    roles: frozenset[int] | None  # None when Discord did not say.
    source: Source
    text: str
    at: datetime
    liable: bool = True
    target_id: int | None = None  # The one member that it answers or mentions.
    context: tuple[Remark, ...] = ()

    @property
    def channel_id(self) -> int:
        return self.places[0]

    @property
    def digest(self) -> str:
        place = self.source if self.source in (Source.TITLE, Source.FORWARD) else ""
        return hashlib.blake2b(f"{place}:{self.text}".encode(), digest_size=16).hexdigest()

    def exhibit(self, verdict: Verdict) -> Exhibit:
        return Exhibit(
            channel_id=self.channel_id,
            message_ids=self.message_ids,
            source=self.source,
            digest=self.digest,
            text=self.text,
            verdict=verdict,
        )


def read_message(message: discord.Message, at: datetime, *, edited: bool = False) -> list[Post]:
    """The author's own words, then what they forwarded. Embeds are left out: they quote other people."""
    # A command's reply comes through its application's webhook, and is a bot's own message.
    webhook = message.webhook_id is not None and message.webhook_id != message.application_id
    if message.guild is None or message.type not in _WRITTEN_BY_MEMBERS:
        return []
    if message.author.system or message.interaction_metadata or (message.author.bot and not webhook):
        return []
    parts = [message.content]
    if message.poll:
        parts += [message.poll.question, *(answer.text for answer in message.poll.answers)]
    source = Source.POLL if message.poll else Source.EDIT if edited else Source.MESSAGE
    own = Post(
        guild_id=message.guild.id,
        places=_places(message.channel),
        message_ids=(message.id,),
        author_id=message.author.id,
        author_name=storable(message.author.display_name),
        roles=frozenset() if webhook else _roles(message.author),
        source=Source.WEBHOOK if webhook else source,
        text=storable("\n".join(part for part in parts if part)),
        at=at,
        liable=not webhook,
        target_id=_target(message),
    )
    forwarded = [
        replace(own, source=Source.FORWARD, text=storable(snapshot.content), liable=False, target_id=None)
        for snapshot in message.message_snapshots
    ]
    return [post for post in (own, *forwarded) if post.text.strip()]


def read_title(thread: discord.Thread, at: datetime, *, liable: bool) -> Post:
    return Post(
        guild_id=thread.guild.id,
        places=_places(thread),
        message_ids=(thread.id,),
        author_id=thread.owner_id,
        author_name=storable(thread.owner.display_name) if thread.owner else "",
        roles=None,
        source=Source.TITLE,
        text=storable(thread.name),
        at=at,
        liable=liable,
    )


def storable(text: str) -> str:
    """Without the NULs and lone surrogates that databases refuse."""
    return text.encode(errors="replace").decode().replace("\0", "")


def _places(channel: "discord.abc.MessageableChannel") -> tuple[int, ...]:
    if isinstance(channel, discord.Thread):
        ids = [channel.id, channel.parent_id, channel.parent.category_id if channel.parent else None]
    else:
        ids = [channel.id, getattr(channel, "category_id", None)]
    return tuple(place for place in ids if place)


def _roles(author: discord.User | discord.Member) -> frozenset[int] | None:
    return frozenset(role.id for role in author.roles) if isinstance(author, discord.Member) else None


def _target(message: discord.Message) -> int | None:
    targets = set(message.raw_mentions)
    if not targets and message.reference and isinstance(message.reference.resolved, discord.Message):
        targets = {message.reference.resolved.author.id}
    targets.discard(message.author.id)
    return targets.pop() if len(targets) == 1 else None
