"""One structured-output call to Claude, with every way that it fails given a name."""

import json
import os
from collections.abc import Mapping
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from chatref.engine.errors import ChatrefError

T = TypeVar("T", bound=BaseModel)

KEY_VARIABLE = "ANTHROPIC_API_KEY"

# `rejected` is a wrong key, model or request, which asking again does not mend.
Failure = Literal["refused", "malformed", "timeout", "rate_limited", "unavailable", "rejected"]


class ClaudeError(ChatrefError):
    """No usable answer. The message holds none of the text that was sent, so it may be logged."""

    def __init__(self, reason: Failure, detail: str) -> None:
        super().__init__(detail)
        self.reason: Failure = reason


def has_key() -> bool:
    return bool(os.environ.get(KEY_VARIABLE, "").strip())


class Claude:
    """A client for one model, with the key in ANTHROPIC_API_KEY. ANTHROPIC_BASE_URL may name a server."""

    def __init__(self, model: str, *, timeout: float = 60, retries: int = 0) -> None:
        if not has_key():
            raise ChatrefError(f"Set {KEY_VARIABLE} to a key from Anthropic's console.")
        import anthropic

        self.model = model
        self.input_tokens = 0
        self.output_tokens = 0
        self._client = anthropic.AsyncAnthropic(
            api_key=os.environ[KEY_VARIABLE].strip(), timeout=timeout, max_retries=retries
        )

    async def ask(
        self, system: str, data: Mapping[str, object], schema: type[T], *, max_tokens: int = 1024
    ) -> T:
        """Put instructions in `system` and everything that people wrote in `data`, which is sent as JSON."""
        import anthropic

        try:
            # `messages.parse` would hide a refusal behind a validation error.
            message = await self._client.messages.create(
                model=self.model,
                max_tokens=max_tokens,
                system=system,
                messages=[{"role": "user", "content": as_json(data)}],
                output_config={
                    "format": {"type": "json_schema", "schema": anthropic.transform_schema(schema)}
                },
            )
        except anthropic.APITimeoutError as error:
            raise ClaudeError("timeout", "Anthropic did not answer in time.") from error
        except anthropic.APIStatusError as error:
            raise _status_error(error.status_code, self.model) from error
        except anthropic.APIConnectionError as error:
            raise ClaudeError("unavailable", "Anthropic could not be reached.") from error
        except (anthropic.APIError, ValueError) as error:
            raise ClaudeError("malformed", "Anthropic's answer could not be read.") from error

        try:
            self.input_tokens += message.usage.input_tokens
            self.output_tokens += message.usage.output_tokens
            if message.stop_reason == "refusal":
                raise ClaudeError("refused", "Claude declined to answer.")
            if message.stop_reason != "end_turn":
                raise ClaudeError("malformed", f"Claude's answer stopped early ({message.stop_reason}).")
            return schema.model_validate_json(
                "".join(part.text for part in message.content if part.type == "text")
            )
        except (ValidationError, AttributeError, TypeError):
            # The SDK does not check a response's shape, and pydantic's error would quote the answer.
            raise ClaudeError("malformed", "Claude's answer did not fit the schema.") from None

    async def close(self) -> None:
        await self._client.close()


def as_json(data: Mapping[str, object]) -> str:
    """JSON in which no text can close a string or pass for a tag. Half a surrogate pair becomes `?`."""
    text = json.dumps(data, ensure_ascii=False).replace("<", "\\u003c").replace(">", "\\u003e")
    return text.encode(errors="replace").decode()


def _status_error(status: int, model: str) -> ClaudeError:
    if status == 429:
        return ClaudeError("rate_limited", "Anthropic's rate limit was reached.")
    if status in (408, 409) or status >= 500:
        return ClaudeError("unavailable", f"Anthropic answered with status {status}.")
    return ClaudeError(
        "rejected",
        f"Anthropic rejected the request with status {status}. "
        f"Check {KEY_VARIABLE}, the account's credit and the model name {model!r}.",
    )
