"""The practice server's terminal: you type as a member, and see what the bot does."""

import asyncio
import re
import sys
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, suppress
from datetime import UTC, datetime
from typing import Any

import discord
import simcord
from rich.console import Console, Group
from rich.markdown import Markdown
from rich.panel import Panel
from rich.text import Text

from chatref.bot.judges import Judges
from chatref.cli.practice_server import PracticeServer, practice_server
from chatref.engine.config import Config
from chatref.engine.core import Engine
from chatref.engine.errors import ChatrefError

_WELCOME = """\
Practice server: the real bot and model, in a simulated Discord. Nothing is kept.
Type a message as a member, or a command as a moderator:
  /explain                   why the last message was judged so (or: /explain 1, /explain any text)
  /press Undo                press a button on the newest card or notice
  /lexicon add Ragnaros      any other command, with options as name:value; /help lists them
  /quit
"""
_MARKUP = re.compile(r"<(@&|@!?|#|t:)([0-9]+)(?::\w)?>| · \[Jump\]\([^)]*\)|\u200b")


def open_practice_server(config: Config) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    judges = Judges(_load_engine(config, console))
    stack = AsyncExitStack()
    # The loop runs for one line at a time, so that Ctrl-C at the prompt works as usual.
    with asyncio.Runner() as runner, suppress(KeyboardInterrupt):
        try:
            terminal = Terminal(
                runner.run(stack.enter_async_context(practice_server(config, judges))), console
            )
            console.print(_WELCOME, soft_wrap=True)
            for line in terminal.lines():
                runner.run(terminal.handle(line))
        finally:
            runner.run(stack.aclose())


def _load_engine(config: Config, console: Console) -> Engine:
    console.print("Loading the models. The first start downloads them, and takes minutes.")
    try:
        return Engine.load(config=config)
    except ChatrefError as error:
        engine = Engine.load(profile="lite", config=config)
        console.print(
            f"{error}\nPractising with the lite profile, which never times anyone out.", style="yellow"
        )
        return engine


class Terminal:
    def __init__(self, server: PracticeServer, console: Console) -> None:
        self._server, self._console = server, console
        self._player = server.join()
        self._shown = {message.id: _content(message) for _, message in self._posted()}
        self._idle_since = time.monotonic()

    def lines(self) -> Iterator[str]:
        if hasattr(sys.stdin, "reconfigure"):
            sys.stdin.reconfigure(errors="replace")
        while True:
            prompt = f"{self._player.name}> "
            try:
                line = input(prompt if sys.stdin.isatty() else "").lstrip("\ufeff").strip()
            except EOFError:
                return
            if line in ("/quit", "/exit"):
                return
            if line:
                if not sys.stdin.isatty():
                    self._console.print(Text(prompt + line, "bold"))
                yield line

    async def handle(self, line: str) -> None:
        server = self._server
        incident = server.host.referee.core.settings.incident_seconds
        await server.env.advance_time(min(time.monotonic() - self._idle_since, incident))
        try:
            if line.startswith("/"):
                result = await (
                    server.press(line[6:].strip()) if line.startswith("/press") else server.command(line)
                )
                self._show_news()
                if result.modal:
                    raise ChatrefError("Add your statement: /appeal <why the decision is wrong>")
                for answer in (result.response, *result.followups):
                    if (
                        answer
                        and answer.ephemeral
                        and (answer.content or answer.embeds or answer.attachments)
                    ):
                        self._show("Only you can see this", answer.message)
            elif await self._say(line):
                await server.env.advance_time(incident)  # So that the next line is an incident of its own.
        except (ChatrefError, simcord.SetupError, simcord.BackendError) as error:
            self._console.print(str(error), style="yellow")
        if server.silenced(self._player):
            silenced, self._player = self._player, server.join()
            self._console.print(
                f"{silenced.name} can no longer write, so you are now {self._player.name}.", style="dim"
            )
        self._idle_since = time.monotonic()

    async def _say(self, text: str) -> bool:
        """Whether the bot did anything."""
        message = self._server.last_message = await self._player.send(self._server.chat, text)
        if not self._server.exists(message):
            self._console.print("  The message was deleted.", style="red")
        if not (acted := self._show_news()):
            self._console.print("  No action.", style="dim")
        return acted

    def _posted(self) -> Iterator[tuple[str, discord.Message]]:
        places = [(f"DM to {player.name}", player.user.dm_channel) for player in self._server.players]
        for place, channel in (*places, ("#moderators", self._server.review)):
            yield from ((place, message) for message in channel.history() if not message.flags.ephemeral)

    def _show_news(self) -> bool:
        news = [(place, m) for place, m in self._posted() if self._shown.get(m.id) != _content(m)]
        for place, message in news:
            self._show(f"{place} (edited)" if message.id in self._shown else place, message)
            self._shown[message.id] = _content(message)
        return bool(news)

    def _show(self, place: str, message: discord.Message) -> None:
        lines = message.content.splitlines()
        for embed in message.embeds:
            lines += [f"**{embed.title}**", *(embed.description or "").splitlines()]
            for field in embed.fields:
                lines += ["", f"**{field.name}**", *(field.value or "").splitlines()]
            lines += ["", f"*{embed.footer.text}*"] if embed.footer.text else []
        parts: list[Markdown | Text] = [
            Markdown(_MARKUP.sub(self._name, line)) if line else Text() for line in lines
        ]
        parts += [Text(f"(attached: {file.filename})", "dim") for file in message.attachments]
        rows = [row for row in message.components if isinstance(row, discord.ActionRow)]
        if buttons := [
            f"[{item.label}]" for row in rows for item in row.children if isinstance(item, discord.Button)
        ]:
            parts += [Text(), Text(" ".join(buttons), "cyan")]
        self._console.print(
            Panel(Group(*parts), title=Text(place), title_align="left", width=min(self._console.width, 110))
        )

    def _name(self, match: re.Match[str]) -> str:
        """Mentions and times, as Discord would draw them."""
        server = self._server
        if match[1] == "t:":
            return f"{datetime.fromtimestamp(int(match[2]), UTC):%d %b %H:%M}"
        if not match[1]:
            return ""
        known: tuple[Any, ...] = (*server.players, server.moderator, server.role, server.chat, server.review)
        return match[1][0] + str(
            next((thing.name for thing in known if thing.id == int(match[2])), "someone")
        )


def _content(message: discord.Message) -> object:
    return message.content, [embed.to_dict() for embed in message.embeds]
