"""The bot that `chatref run` starts, pointed at the loopback Discord: PORT OVERRIDES VERDICTS_FILE."""

import asyncio
import json
import logging
import sys
from collections.abc import Sequence
from typing import Any, TextIO

import discord
import yarl

from chatref.bot.host import Host, serve
from chatref.bot.judges import LOADING, Judges
from chatref.engine.config import Config
from chatref.engine.request import Request
from chatref.engine.verdict import Certainty, Verdict

from .rest import API


def record_severe(judges: Judges, file: TextIO) -> None:
    """What the engine flagged, noted apart from the store, so that a lost case shows."""
    judge = judges.judge

    def recording(requests: Sequence[Request], **options: Any) -> tuple[list[Verdict], str]:
        verdicts, trouble = judge(requests, **options)
        for request, verdict in zip(requests, verdicts, strict=True):
            if verdict.label.severe and verdict.certainty is not Certainty.NONE:
                file.write(json.dumps(request.text) + "\n")
        return verdicts, trouble

    judges.judge = recording


async def announce(host: Host, judges: Judges) -> None:
    """The benchmark waits for this line."""
    while not host.is_ready() or judges.engines.trouble == LOADING:
        await asyncio.sleep(0.1)
    engine = judges.engines.main or judges.engines.lite
    print(f"{engine.version}, {engine.profile}", flush=True)


async def run(config: Config, file: TextIO) -> None:
    judges = await Judges.load(config)
    record_severe(judges, file)
    host = Host(config, judges)
    announcing = asyncio.create_task(announce(host, judges))
    await serve(host, "loopback")
    announcing.cancel()


def main() -> None:
    port, overrides, path = sys.argv[1:]
    discord.http.Route.BASE = f"http://127.0.0.1:{port}{API}"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    logging.basicConfig(level=logging.WARNING, format="bot: %(name)s: %(message)s")
    logging.getLogger("discord.http").setLevel(logging.ERROR)  # The server counts the 429s.
    with open(path, "a", encoding="utf-8", buffering=1) as file:
        asyncio.run(run(Config.load().override(json.loads(overrides)), file))


if __name__ == "__main__":
    main()
