"""Anthropic's Messages API on loopback, for the real SDK to talk to.

with fake_claude(monkeypatch) as claude:
    claude.reply = lambda data: Reply({"label": "hate"})
"""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import pytest

from tests.support.loopback import Call, serving


@dataclass(frozen=True)
class Reply:
    output: object = ""  # A string is sent as it is, and anything else as JSON.
    stop_reason: str = "end_turn"
    status: int = 200
    hang: bool = False  # Answer only when the server closes.


@dataclass
class FakeClaude:
    reply: Callable[[Any], Reply] = lambda data: Reply(stop_reason="refusal")  # Gets the user turn's JSON.
    requests: list[dict[str, Any]] = field(default_factory=list)
    closing: threading.Event = field(default_factory=threading.Event)

    @property
    def data(self) -> list[Any]:
        """What each request passed to `Claude.ask` as data."""
        return [json.loads(request["messages"][0]["content"]) for request in self.requests]

    def answer(self, call: Call) -> tuple[int, bytes]:
        request = json.loads(call.body)
        self.requests.append(request)
        reply = self.reply(json.loads(request["messages"][0]["content"]))
        if reply.hang:
            self.closing.wait()
        if reply.status != 200:
            return reply.status, b'{"type": "error", "error": {"type": "api_error", "message": "No."}}'
        text = reply.output if isinstance(reply.output, str) else json.dumps(reply.output)
        message = {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": request["model"],
            "content": [{"type": "text", "text": text}] if text else [],
            "stop_reason": reply.stop_reason,
            "usage": {"input_tokens": 100, "output_tokens": 20},
        }
        return 200, json.dumps(message).encode()


@contextmanager
def fake_claude(monkeypatch: pytest.MonkeyPatch) -> Iterator[FakeClaude]:
    """Start the server, and point the SDK at it through the environment."""
    claude = FakeClaude()
    with serving(claude.answer) as url:
        monkeypatch.setenv("ANTHROPIC_API_KEY", "test")
        monkeypatch.setenv("ANTHROPIC_BASE_URL", url)
        try:
            yield claude
        finally:
            claude.closing.set()
