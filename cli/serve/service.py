"""What one replica does with an HTTP request, apart from Ray and any web framework."""

import asyncio
import hashlib
import hmac
import logging
from collections.abc import AsyncIterable, Awaitable, Callable, Sequence
from typing import NamedTuple

from cachetools import LRUCache
from pydantic import ValidationError

from chatref.engine import wire
from chatref.engine.entry_files import MAX_ENTRIES
from chatref.engine.errors import ChatrefError
from chatref.engine.request import GuildContext, Judge, Request

log = logging.getLogger(__name__)

_REMEMBERED_ENTRIES = 500_000  # Over all guilds, each of which counts as 100 more.


class Reply(NamedTuple):
    status: int
    body: str

    @property
    def media_type(self) -> str:
        return "application/json" if self.status == 200 else "text/plain"


def token_digest(token: str) -> bytes:
    """Replicas get the digest, so that the token itself is never stored in the cluster."""
    return hashlib.sha256(token.encode(errors="replace")).digest()


class Service:
    """Assigning to `engine` swaps the model; a batch that is under way ends on the old one."""

    def __init__(self, engine: Judge, digest: bytes | None) -> None:
        self.engine = engine
        self._digest = digest
        self._guilds: LRUCache[str, GuildContext] = LRUCache(
            _REMEMBERED_ENTRIES, getsizeof=lambda guild: len(guild.entries) + 100
        )

    async def handle(
        self,
        method: str,
        path: str,
        authorization: str,
        body: AsyncIterable[bytes],
        judge: Callable[[list[Request]], Awaitable[Reply]],
    ) -> Reply:
        """`judge` gathers the messages of several HTTP requests for `judge_together`."""
        scheme, _, token = authorization.partition(" ")
        if self._digest and not (
            scheme.lower() == "bearer" and hmac.compare_digest(token_digest(token), self._digest)
        ):
            return Reply(401, "A bearer token is missing or wrong.")
        if (method, path) == ("GET", wire.STATUS_PATH):
            return Reply(
                200, wire.Status(version=self.engine.version, profile=self.engine.profile).model_dump_json()
            )
        if (method, path) != ("POST", wire.JUDGE_PATH):
            return Reply(404, f"This service has GET {wire.STATUS_PATH} and POST {wire.JUDGE_PATH}.")
        data = bytearray()
        async for chunk in body:
            data += chunk
            if len(data) > wire.MAX_BODY_BYTES:
                return Reply(wire.TOO_LARGE, f"A request may have up to {wire.MAX_BODY_BYTES:,} bytes.")
        try:
            question = await asyncio.to_thread(_parse, data)
        except ChatrefError as error:
            return Reply(422, str(error))
        requests = self._requests(question)
        if requests is None:
            return Reply(wire.UNKNOWN_GUILD, "Send the request again with its guilds' settings attached.")
        return await judge(requests)

    def judge_together(self, batch: Sequence[Sequence[Request]]) -> list[Reply]:
        """One engine call for the whole batch. One caller's bad request never fails another's."""
        engine = self.engine
        try:
            verdicts = iter(engine.judge([request for requests in batch for request in requests]))
        except Exception as error:
            if len(batch) > 1:
                return [reply for requests in batch for reply in self.judge_together([requests])]
            if isinstance(error, ChatrefError):
                return [Reply(422, str(error))]
            log.error("The engine failed: %s", type(error).__name__)  # Its message might quote a member.
            return [Reply(500, "The engine failed.")]
        answers = (
            wire.Answer(
                version=engine.version, profile=engine.profile, verdicts=[next(verdicts) for _ in requests]
            )
            for requests in batch
        )
        return [Reply(200, answer.model_dump_json()) for answer in answers]

    def _requests(self, question: wire.Question) -> list[Request] | None:
        """The engine compiles a guild once for each instance, so one that is already here is reused."""
        guilds: dict[str | None, GuildContext] = {}
        for key in {request.guild for request in question.requests if request.guild}:
            if not (guild := self._guilds.get(key) or question.guilds.get(key)):
                return None
            guilds[key] = self._guilds[key] = guild
        return [
            Request(r.text, guilds.get(r.guild), r.precedent, r.thorough, r.tags) for r in question.requests
        ]


def _parse(data: bytearray) -> wire.Question:
    try:
        question = wire.Question.model_validate_json(data)
    except ValidationError as error:
        problem = error.errors()[0]
        raise ChatrefError(f"{'.'.join(map(str, problem['loc'])) or 'body'}: {problem['msg']}") from None
    for key, guild in question.guilds.items():
        if len(guild.entries) > MAX_ENTRIES:
            raise ChatrefError(f"A guild may have up to {MAX_ENTRIES:,} entries.")
        if key != wire.guild_key(guild):
            raise ChatrefError(
                "A guild's key is not the hash of its settings. Run the same version on both sides."
            )
    return question
