"""Chat exports as a stream of messages: DiscordChatExporter's JSON and CSV, other tables, plain lines."""

import codecs
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import ijson  # type: ignore[import-untyped]

from chatref.engine.errors import ChatrefError
from chatref.engine.request import MAX_TEXT_LENGTH
from chatref.engine.tables import MissingColumnsError, plain_cell, read_lines, read_table

_ALIASES = {
    "text": ("content", "contents", "message", "message content", "message text", "body", "comment", "msg"),
    "author": ("author name", "username", "user", "sender", "player", "name"),
    "author_id": ("user id",),
    "time": ("timestamp", "date", "datetime", "created at"),
}
_OTHER_FORMATS = {".html", ".htm", ".xlsx", ".xls", ".ods", ".zip", ".xml", ".jsonl", ".ndjson"}
_WEBHOOK = "0000"  # The discriminator that tells a proxy bot's post from a bot's own.


@dataclass(frozen=True, slots=True)
class Message:
    position: int  # The line in a table or text file; the message's number in JSON.
    text: str  # Empty for what is not judged: system notices, bots, attachments alone.
    author: str = ""
    author_id: str = ""
    time: str = ""

    @property
    def member(self) -> str:
        """The author's id, unless a spreadsheet rounded it to 1.2E+17, and otherwise the name."""
        return self.author if "e+" in self.author_id.lower() else self.author_id or self.author

    @property
    def moment(self) -> datetime | None:
        """Only ISO 8601 is read, since 01/02 could be either month."""
        try:
            moment = datetime.fromisoformat(self.time.removesuffix(" UTC"))
        except ValueError:
            return None
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def read_export(path: Path, text_column: str | None = None) -> Iterator[Message]:
    suffix = path.suffix.lower()
    if not path.is_file():
        raise ChatrefError(f"{path}: {'not a regular file' if path.exists() else 'no such file'}.")
    if suffix in _OTHER_FORMATS:
        raise ChatrefError(
            f"{path}: {suffix} files are not read. Export the chat as JSON, CSV or plain text."
        )
    if suffix == ".json":
        unit, messages = "message", _from_json(path, text_column)
    elif suffix in (".csv", ".tsv") or text_column:
        unit, messages = "line", _from_table(path, text_column)
    else:
        lines = enumerate(read_lines(path), 1)
        unit, messages = "line", (Message(number, line.strip()) for number, line in lines if line.strip())
    for message in messages:
        if len(message.text) > MAX_TEXT_LENGTH:
            raise ChatrefError(f"{path}, {unit} {message.position}: over {MAX_TEXT_LENGTH:,} characters.")
        yield message


def _from_table(path: Path, text_column: str | None) -> Iterator[Message]:
    text = text_column or "text"
    aliases = {key: titles for key, titles in _ALIASES.items() if key != text_column}
    try:
        for number, cells in read_table(path, required=[text], optional=list(_ALIASES)[1:], aliases=aliases):
            yield Message(number, plain_cell(cells[text]), cells["author"], cells["author_id"], cells["time"])
    except MissingColumnsError as error:
        raise ChatrefError(f"{error} --text-column names another column.") from error


def _from_json(path: Path, text_column: str | None) -> Iterator[Message]:
    try:
        with path.open("rb") as stream:
            head = stream.read(4096)
            body = head.removeprefix(codecs.BOM_UTF8)
            if b"\0" in body:
                raise ChatrefError(f"{path}: not UTF-8 text. Save it again as UTF-8.")
            stream.seek(len(head) - len(body))
            prefix = "item" if body.lstrip().startswith(b"[") else "messages.item"
            for number, item in enumerate(ijson.items(stream, prefix), 1):
                yield _json_message(item, number, path, text_column)
    except (ijson.JSONError, UnicodeDecodeError) as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        raise ChatrefError(f"{path}: not complete JSON in UTF-8: {cause.splitlines()[0]}") from error
    except OSError as error:
        raise ChatrefError(f"{path}: {error.strerror}") from error


def _json_message(item: Any, number: int, path: Path, text_column: str | None) -> Message:
    if isinstance(item, str):
        return Message(number, item.strip())
    fields = _by_lower_key(item)
    keys = [text_column.lower()] if text_column else ["content", "text", *_ALIASES["text"]]
    key = next((key for key in keys if key in fields), None)
    if key is None or isinstance(fields[key], list | dict):
        raise ChatrefError(f"{path}, message {number}: no {keys[0]!r} text. --text-column names another key.")
    who = fields.get("author")
    author = _by_lower_key(who) or {"name": who}
    # For other types the exporter writes Discord's own notice, such as "Pinned a message."
    notice = "ispinned" in fields and fields.get("type", "Default") not in ("Default", "Reply")
    bot = author.get("isbot") is True and author.get("discriminator") != _WEBHOOK
    return Message(
        number,
        "" if notice or bot else _text(fields[key]),
        _text(author.get("name") or author.get("username")),
        _text(author.get("id")),
        _text(fields.get("timestamp")),
    )


def _by_lower_key(value: object) -> Mapping[str, Any]:
    return {key.lower(): item for key, item in value.items()} if isinstance(value, dict) else {}


def _text(value: object) -> str:
    return "" if value is None else str(value).strip()
