"""The JSON that `RemoteEngine` and `chatref serve` exchange.

A request names its guild's settings by their hash. A replica that has not seen them answers 409, and the
client asks again with the settings attached, so a large lexicon is sent and compiled once per replica.
"""

import hashlib
import os
from typing import Annotated

from pydantic import BaseModel, Field, TypeAdapter

from chatref.engine.errors import ChatrefError
from chatref.engine.request import MAX_TEXT_LENGTH, GuildContext, Precedent
from chatref.engine.verdict import Profile, Verdict

TOKEN_VARIABLE = "CHATREF_ENGINE_TOKEN"
JUDGE_PATH = "/v1/judge"
STATUS_PATH = "/v1/status"
MAX_BATCH = 256
MAX_BODY_BYTES = 8_000_000
UNKNOWN_GUILD = 409
TOO_LARGE = 413

_GUILD = TypeAdapter(GuildContext)


class WireRequest(BaseModel):
    text: Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]
    guild: str | None = None  # A `guild_key`.
    precedent: Precedent | None = None
    thorough: bool = False
    tags: bool = False


class Question(BaseModel):
    requests: Annotated[list[WireRequest], Field(max_length=MAX_BATCH)]
    guilds: Annotated[dict[str, GuildContext], Field(max_length=MAX_BATCH)] = {}


class Status(BaseModel):
    version: str
    profile: Profile


class Answer(Status):
    verdicts: list[Verdict]


def guild_key(guild: GuildContext) -> str:
    return hashlib.sha256(_GUILD.dump_json(guild)).hexdigest()


def read_token() -> str | None:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not (token.isascii() and token.isprintable()):
        raise ChatrefError(f"{TOKEN_VARIABLE} may hold only printable ASCII characters.")
    return token or None
