"""The load: members who chat, raiders, and a moderator who presses buttons."""

import argparse
import asyncio
import random
import time
from itertools import count
from pathlib import Path

from chatref.bot.views.controls import Control

from .audit import case_numbers
from .chat import Chat
from .server import Discord, Said
from .world import FIRST_MEMBER_ID

_TICK = 0.02
_REGULARS = 200  # Members who chat, in each guild.
_REPEAT_OFFENDERS = 1 / 3  # The other severe messages each come from a new account.
_DELIVERED_TWICE = 0.005


def add_options(parser: argparse.ArgumentParser, *, rate: int, seconds: int, guilds: int) -> None:
    parser.add_argument("--rate", type=int, default=rate, help="Messages a second.")
    parser.add_argument("--seconds", type=int, default=seconds)
    parser.add_argument("--guilds", type=int, default=guilds)
    parser.add_argument("--channels", type=int, default=3, help="Busy channels in each guild.")
    parser.add_argument("--severe", type=float, default=0.05, help="The share of severe messages.")
    parser.add_argument("--data", type=Path, help="Take ordinary chat from gametox/val.csv in this folder.")
    parser.add_argument("--patience", type=int, default=300, help="Seconds for the bot to finish afterwards.")


class Load:
    def __init__(self, discord: Discord, options: argparse.Namespace) -> None:
        self._discord, self._options = discord, options
        self._chat, self._random = Chat(options.data), random.Random(1)
        self._accounts = count(FIRST_MEMBER_ID + _REGULARS * len(discord.guilds))
        self._raiders: dict[int, list[int]] = {guild.id: [] for guild in discord.guilds}
        self.said: dict[int, Said] = {}
        self.severe: list[Said] = []
        self.presses: dict[int, float] = {}  # When each was made.
        self.sent, self.seconds = 0, 0.0

    async def greet(self) -> None:
        """One message in each guild, so that the raid meets a bot which has read their settings."""
        for guild in self._discord.guilds:
            said = self._discord.say(guild, guild.chat_channels[0], FIRST_MEMBER_ID, "good evening")
            self.said[said.id] = said
        await asyncio.sleep(2)

    async def run(self) -> None:
        """Sends a fixed number of messages on schedule, however the bot fares."""
        rate, started, pressed = self._options.rate, time.monotonic(), 0
        total = rate * self._options.seconds
        while self.sent < total:
            await asyncio.sleep(_TICK)
            self.seconds = time.monotonic() - started
            for _ in range(min(total, int(self.seconds * rate)) - self.sent):
                self._speak()
                self.sent += 1
            if self.seconds > pressed:
                pressed += 1
                self._press("explain" if pressed % 3 else "dismiss")

    def _speak(self) -> None:
        chance = self._random
        index = chance.randrange(len(self._discord.guilds))
        guild = self._discord.guilds[index]
        channel = chance.choice(guild.chat_channels)
        if chance.random() < self._options.severe:
            raiders = self._raiders[guild.id]
            if raiders and chance.random() < _REPEAT_OFFENDERS:
                author = chance.choice(raiders)
            else:
                raiders.append(author := next(self._accounts))
            said = self._discord.say(guild, channel, author, self._chat.severe())
            self.severe.append(said)
        else:
            author = FIRST_MEMBER_ID + index * _REGULARS + chance.randrange(_REGULARS)
            said = self._discord.say(guild, channel, author, self._chat.ordinary())
        self.said[said.id] = said
        if chance.random() < _DELIVERED_TWICE:
            self._discord.deliver(said)

    def _press(self, verb: str) -> None:
        shown = [
            (guild, number)
            for guild in self._discord.guilds
            for posted in self._discord.rest.posted[guild.review_channel]
            for number in case_numbers(posted)
        ]
        if shown:
            guild, number = random.choice(shown)
            self.presses[self._discord.press(guild, str(Control(verb, guild.id, number)))] = time.monotonic()
