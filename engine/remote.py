"""The engine on another machine: a client for `chatref serve`."""

import threading
import time
from collections.abc import Sequence
from typing import TypeVar
from weakref import WeakKeyDictionary

import httpx2
from pydantic import ValidationError

from chatref.engine import wire
from chatref.engine.errors import ChatrefError
from chatref.engine.request import MAX_TEXT_LENGTH, GuildContext, Request
from chatref.engine.verdict import Profile, Verdict

T = TypeVar("T", bound=wire.Status)


class RemoteEngine:
    """A `Judge`. Only `judge` and `check` use the network; `version` and `profile` are as last heard."""

    def __init__(self, url: str, *, timeout: float) -> None:
        try:
            address = httpx2.URL(url)
        except httpx2.InvalidURL:
            address = httpx2.URL()
        if address.scheme not in ("http", "https") or not address.host:
            raise ChatrefError("engine.url must be an address such as http://127.0.0.1:8000.")
        headers = {"Content-Type": "application/json"}
        if token := wire.read_token():
            headers["Authorization"] = f"Bearer {token}"
        self._name = f"The engine service at {address.netloc.decode()}"
        self._timeout = timeout
        self._client = httpx2.Client(base_url=address, headers=headers)
        self._status = wire.Status(version="remote", profile="full")
        self._keys: WeakKeyDictionary[GuildContext, str] = WeakKeyDictionary()
        self._lock = threading.Lock()

    @property
    def version(self) -> str:
        return self._status.version

    @property
    def profile(self) -> Profile:
        return self._status.profile

    def check(self) -> None:
        """Ask the service for its version and profile, or raise ChatrefError."""
        response = self._send(wire.STATUS_PATH, None, time.monotonic() + self._timeout)
        self._status = self._read(response, wire.Status)

    def judge(self, requests: Sequence[Request]) -> list[Verdict]:
        """Raises ChatrefError unless the service judges them all; `timeout` is for each 256 messages."""
        if any(len(request.text) > MAX_TEXT_LENGTH for request in requests):
            raise ChatrefError(f"A message may have up to {MAX_TEXT_LENGTH:,} characters.")
        verdicts = []
        for start in range(0, len(requests), wire.MAX_BATCH):
            verdicts += self._judge(
                requests[start : start + wire.MAX_BATCH], time.monotonic() + self._timeout
            )
        return verdicts

    def close(self) -> None:
        self._client.close()

    def _judge(self, requests: Sequence[Request], deadline: float) -> list[Verdict]:
        question = wire.Question(requests=[self._on_wire(request) for request in requests])
        response = self._ask(question, deadline)
        if response.status_code == wire.UNKNOWN_GUILD:
            # All of them, because the second attempt may reach another replica.
            question.guilds = {
                self._key(request.guild): request.guild for request in requests if request.guild
            }
            response = self._ask(question, deadline)
        if response.status_code == wire.TOO_LARGE and (half := len(requests) // 2):
            return self._judge(requests[:half], deadline) + self._judge(requests[half:], deadline)
        answer = self._read(response, wire.Answer)
        if len(answer.verdicts) != len(requests):
            raise ChatrefError(
                f"{self._name} gave {len(answer.verdicts)} verdicts for {len(requests)} messages."
            )
        self._status = wire.Status(version=answer.version, profile=answer.profile)
        return answer.verdicts

    def _on_wire(self, request: Request) -> wire.WireRequest:
        return wire.WireRequest(
            text=request.text.encode(errors="replace").decode(),  # Half a surrogate pair is not JSON.
            guild=self._key(request.guild) if request.guild else None,
            precedent=request.precedent,
            thorough=request.thorough,
            tags=request.tags,
        )

    def _key(self, guild: GuildContext) -> str:
        with self._lock:
            if guild not in self._keys:
                self._keys[guild] = wire.guild_key(guild)
            return self._keys[guild]

    def _ask(self, question: wire.Question, deadline: float) -> httpx2.Response:
        body = question.model_dump_json().encode()
        if len(body) > wire.MAX_BODY_BYTES:
            return httpx2.Response(wire.TOO_LARGE)
        return self._send(wire.JUDGE_PATH, body, deadline)

    def _send(self, path: str, body: bytes | None, deadline: float, *, retry: bool = True) -> httpx2.Response:
        """Judging changes nothing, so a request that a dying replica dropped is sent once more."""
        late = ChatrefError(f"{self._name} did not answer within {self._timeout:g} seconds.")
        left = deadline - time.monotonic()
        if left <= 0:
            raise late
        try:
            response = self._client.request(
                "GET" if body is None else "POST", path, content=body, timeout=left
            )
        except httpx2.TimeoutException as error:
            raise late from error
        except httpx2.HTTPError as error:
            if not retry:
                raise ChatrefError(f"{self._name} cannot be reached: {error}") from error
        else:
            if not (retry and response.is_server_error):
                return response
        return self._send(path, body, deadline, retry=False)

    def _read(self, response: httpx2.Response, model: type[T]) -> T:
        if response.status_code == 401:
            raise ChatrefError(
                f"{self._name} refused the token. Set {wire.TOKEN_VARIABLE} to the same on both."
            )
        if response.status_code != 200:
            plain = (
                response.headers.get("Content-Type", "").startswith("text/plain") and response.is_client_error
            )
            detail = f": {response.text[:300]}" if plain else "."
            raise ChatrefError(f"{self._name} answered with status {response.status_code}{detail}")
        try:
            return model.model_validate_json(response.content)
        except ValidationError:
            # pydantic's error would quote members' words.
            raise ChatrefError(
                f"{self._name} did not answer as this version of `chatref serve` does."
            ) from None
