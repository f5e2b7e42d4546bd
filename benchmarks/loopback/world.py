"""Guilds, and the JSON in which Discord describes them."""

import time
from dataclasses import dataclass
from itertools import count
from typing import Any

Json = dict[str, Any]

BOT_ID = 1_000_000_000_000_000_001
OWNER_ID = BOT_ID + 1
MODERATOR_ID = BOT_ID + 2
FIRST_MEMBER_ID = BOT_ID + 100

_EPOCH_MS = 1_420_070_400_000
_JOINED = "2025-01-01T00:00:00+00:00"
_CHAT_PERMISSIONS = 68_608
_BOT_PERMISSIONS = 1_391_569_529_862
_serial = count()


def snowflake() -> int:
    return (int(time.time() * 1_000) - _EPOCH_MS) << 22 | next(_serial) % (1 << 22)


@dataclass(frozen=True)
class Guild:
    """Its roles and channels take the ids that follow its own."""

    id: int
    channels: int

    @classmethod
    def many(cls, guilds: int, channels: int) -> list["Guild"]:
        """Neighbours fall on different shards."""
        first = snowflake() >> 22
        return [cls((first - index) << 22, channels) for index in range(guilds)]

    @property
    def bot_role(self) -> int:
        return self.id + 1

    @property
    def moderator_role(self) -> int:
        return self.id + 2

    @property
    def review_channel(self) -> int:
        return self.id + 3

    @property
    def chat_channels(self) -> range:
        return range(self.id + 4, self.id + 4 + self.channels)

    def shard(self, shards: int) -> int:
        return (self.id >> 22) % shards

    def json(self) -> Json:
        roles = [(self.id, _CHAT_PERMISSIONS), (self.moderator_role, 0), (self.bot_role, _BOT_PERMISSIONS)]
        return {
            "id": str(self.id),
            "name": f"Guild {self.id >> 22}",
            "owner_id": str(OWNER_ID),
            "unavailable": False,
            "member_count": 1_000,
            "members": [member(BOT_ID, self.bot_role)],
            "roles": [
                {"id": str(role), "name": "role", "permissions": str(permissions), "position": position}
                | {"mentionable": True, "colors": {"primary_color": 0}}
                for position, (role, permissions) in enumerate(roles)
            ],
            "channels": [
                {"id": str(channel), "type": 0, "name": "text", "position": 0, "permission_overwrites": []}
                for channel in (self.review_channel, *self.chat_channels)
            ],
        }


def user(user_id: int) -> Json:
    name = f"player{user_id - BOT_ID}"
    return {
        "id": str(user_id),
        "username": name,
        "global_name": name,
        "discriminator": "0",
        "avatar": None,
        "bot": user_id == BOT_ID,
    }


def member(user_id: int, *roles: int, timed_out_until: str | None = None) -> Json:
    return {
        "user": user(user_id),
        "roles": [str(role) for role in roles],
        "joined_at": _JOINED,
        "flags": 0,
        "deaf": False,
        "mute": False,
        "communication_disabled_until": timed_out_until,
    }


def message(message_id: int, channel_id: int, author_id: int, text: str) -> Json:
    return {
        "id": str(message_id),
        "channel_id": str(channel_id),
        "author": user(author_id),
        "content": text,
        "type": 0,
        "flags": 0,
        "timestamp": _JOINED,
        "edited_timestamp": None,
        "tts": False,
        "pinned": False,
        "mention_everyone": False,
        "mentions": [],
        "mention_roles": [],
        "attachments": [],
        "embeds": [],
        "components": [],
    }


def interaction(interaction_id: int, kind: int, data: Json) -> Json:
    return {
        "id": str(interaction_id),
        "application_id": str(BOT_ID),
        "type": kind,
        "data": data,
        "token": str(interaction_id),
        "version": 1,
        "attachment_size_limit": 10 << 20,
    }


def application() -> Json:
    return {
        "id": str(BOT_ID),
        "name": "Chatref",
        "description": "",
        "icon": None,
        "bot_public": False,
        "bot_require_code_grant": False,
        "owner": user(OWNER_ID),
        "verify_key": "",
    }
