"""The real bot in a simulated Discord server, with a moderator and a member to act as."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import discord
import simcord
from discord import app_commands
from simcord.components import walk_components

from chatref.bot.host import Host
from chatref.bot.judges import Judges
from chatref.engine.config import Config
from chatref.engine.errors import ChatrefError

_SETTLE_SECONDS = 300  # The first message through a cold model, on a slow machine.


@asynccontextmanager
async def practice_server(config: Config, judges: Judges) -> AsyncIterator["PracticeServer"]:
    """Its database is temporary, whatever the configuration says."""
    with TemporaryDirectory(prefix="chatref-practice-") as folder:
        url = f"sqlite:///{Path(folder, 'practice.db')}"
        bot = {"database_url": url, "shard_count": None, "shard_ids": None}
        alone = {"bot": bot, "retraining": {"schedule": None}, "monitoring": {"port": None}}
        host = Host(config.override(alone), judges)
        env = simcord.Env(host, shard_count=1, settle_timeout=_SETTLE_SECONDS)
        await env.start()
        try:
            server = PracticeServer(env, host)
            await server.configure()
            yield server
        finally:
            await host.close()
            await env.shutdown()


class PracticeServer:
    def __init__(self, env: simcord.Env, host: Host) -> None:
        self.env, self.host = env, host
        self.guild = env.create_guild("Practice server")
        powers = discord.Permissions(
            manage_guild=True, moderate_members=True, kick_members=True, ban_members=True
        )
        self.role = self.guild.create_role("Moderators", permissions=powers, mentionable=True)
        self.chat = self.guild.create_text_channel("general")
        self.review = self.guild.create_text_channel(
            "moderators",
            overwrites={
                self.guild.default_role: discord.PermissionOverwrite(view_channel=False),
                self.role: discord.PermissionOverwrite(view_channel=True),
                self.guild.me or self.role: discord.PermissionOverwrite(view_channel=True),
            },
        )
        self.moderator = self.guild.add_member(env.create_user("moderator"), roles=[self.role])
        self.players: list[simcord.MemberActor] = []
        self.last_message: discord.Message | None = None

    async def configure(self) -> None:
        await self.moderator.slash(self.review, "chatref setup", channel=self.review, moderators=self.role)
        await self.moderator.slash(self.review, "chatref mode", mode="enforce")

    def join(self) -> simcord.MemberActor:
        self.players.append(self.guild.add_member(self.env.create_user(f"player{len(self.players) + 1}")))
        return self.players[-1]

    def silenced(self, player: simcord.MemberActor) -> bool:
        member = self.env.backend.get_guild(self.guild.id).members.get(player.id)
        until = member and discord.utils.parse_time(member.timed_out_until)
        return member is None or bool(until and until > self.env.now())

    def exists(self, message: discord.Message) -> bool:
        return message.id in self.env.backend.messages[self.chat.id]

    async def command(self, line: str) -> simcord.InteractionResult:
        """Run `/name option:value ...`. Bare text goes to the first option."""
        commands = {
            c.qualified_name: c for c in self.host.tree.walk_commands() if isinstance(c, app_commands.Command)
        }
        name = next((name for name in commands if f"{line} ".startswith(f"/{name} ")), None)
        if name is None:
            raise ChatrefError(
                f"The commands are: /press, /quit, {', '.join(f'/{name}' for name in commands)}."
            )
        parameters = {parameter.display_name: parameter for parameter in commands[name].parameters}
        bare, *pairs = re.split(rf"\s({'|'.join(parameters)}):", line[len(name) + 1 :])
        given = dict(zip(pairs[::2], pairs[1::2], strict=True))
        if bare.strip():
            given["statement" if name == "appeal" else next(iter(parameters))] = bare
        if name == "explain" and not given and self.last_message:
            given["what"] = self.last_message.jump_url
        options = {key: self._option(parameters[key], value.strip()) for key, value in given.items()}
        if name == "appeal":
            told = [player for player in self.players if player.user.dm_channel.history()]
            result: simcord.InteractionResult = await (told or self.players)[-1].user.slash(name, **options)
            return result
        return await self.moderator.slash(self.review, name, **options)

    async def press(self, words: str) -> simcord.InteractionResult:
        """Press the newest button whose label the words start with. The rest fills in its dialog."""
        places: list[tuple[Any, simcord.ChannelHandle]] = [(self.moderator, self.review)]
        places += [(player.user, player.user.dm_channel) for player in self.players]
        messages = [
            (message, actor) for actor, channel in places for message in channel.history(viewer=actor)
        ]
        for message, actor in sorted(messages, key=lambda pair: pair[0].id, reverse=True):
            for button in walk_components([dict(row.to_dict()) for row in message.components]):
                if (label := button.get("label")) and words.casefold().startswith(label.casefold()):
                    result: simcord.InteractionResult = await actor.click(message, label=label)
                    if result.modal is None:
                        return result
                    if not (answer := words[len(label) :].strip()):
                        raise ChatrefError(f"Add your answer: /press {label} <a class, reason or statement>")
                    field = result.modal["components"][0]["component"]["custom_id"]
                    submitted: simcord.InteractionResult = await actor.submit_modal(
                        result, {field: [answer] if field == "label" else answer}
                    )
                    return submitted
        raise ChatrefError("No card or notice has that button. Try /press Undo.")

    def _option(self, parameter: app_commands.Parameter, value: str) -> object:
        named: dict[str, object] = {
            **self.guild.channels,
            **self.guild.roles,
            **{p.name: p for p in self.players},
        }
        try:
            match parameter.type.name:
                case "string":
                    return value
                case "integer":
                    return int(value)
                case "boolean":
                    return {"true": True, "false": False}[value.lower()]
                case "attachment":
                    return Path(value).name, Path(value).read_bytes()
                case _:
                    return named[value.lstrip("#@")]
        except (KeyError, OSError, ValueError):
            raise ChatrefError(f"{value!r} will not do for {parameter.display_name}.") from None
