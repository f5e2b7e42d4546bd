"""A raid on the real bot and discord.py client, against a Discord on 127.0.0.1.

    python benchmarks/raid.py [--data DIR]

Discord keeps its global and per-route rate limits, answers after 50 ms, and fails 1% of requests with a
429 and 1% with a 503. Halfway through, every shard must reconnect and resume. The bot runs in a process of
its own, with the live bundle and a temporary SQLite file. Exits with 1 if anything is lost or doubled.
"""

import argparse
import asyncio
import math
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from loopback.audit import Audit, spread
from loopback.limits import Weather
from loopback.load import Load, add_options
from loopback.server import Discord
from loopback.stage import BotProcess, enforcing_store, running_bot, settle
from loopback.world import Guild

MEMORY_SAMPLES = 6


async def reconnect(discord: Discord, after: float) -> None:
    await asyncio.sleep(after)
    await discord.gateway.reconnect()


async def watch_memory(bot: BotProcess, seconds: float) -> list[float]:
    samples = [bot.megabytes]
    for _ in range(MEMORY_SAMPLES):
        await asyncio.sleep(seconds / MEMORY_SAMPLES)
        samples.append(bot.megabytes)
    return samples


async def raid(options: argparse.Namespace, folder: Path) -> bool:
    discord = Discord(Guild.many(options.guilds, options.channels), options.shards, Weather())
    url, verdicts = f"sqlite:///{folder / 'raid.db'}", folder / "verdicts.jsonl"
    overrides = {
        "bot": {"database_url": url},
        "engine": {"url": None} | ({"profile": options.profile} if options.profile else {}),
    }
    async with discord.listening(), enforcing_store(url, discord.guilds) as store:
        async with running_bot(discord.port, overrides, verdicts) as bot:
            load = Load(discord, options)
            await load.greet()
            print(f"Engine: {bot.engine}", flush=True)
            idle = bot.cpu_seconds
            discord.gateway.lateness.clear()
            _, _, memory = await asyncio.gather(
                load.run(), reconnect(discord, options.seconds / 2), watch_memory(bot, options.seconds)
            )
            busy = bot.cpu_seconds
            tail = await settle(discord, store, options.patience)
            rested, afterwards = bot.cpu_seconds, bot.megabytes
        audit = await Audit.take(discord, load.said, load.severe, store, verdicts)

    gateway, rest = discord.gateway, discord.rest
    print(f"Sent: {load.sent:,} messages in {load.seconds:.1f} s over {options.guilds} guilds")
    audit.report()
    print(
        f"Gateway: {gateway.identifies} identified, {gateway.resumes} resumed, "
        f"{gateway.replayed:,} events replayed"
    )
    print(f"Heartbeats late by: {spread(gateway.lateness)}")
    for name, times in (("acknowledged", rest.acknowledged), ("answered", rest.answered)):
        print(
            f"Buttons {name}: {spread([times.get(key, math.inf) - at for key, at in load.presses.items()])}"
        )
    print("Backlog:", "not finished" if tail is None else f"finished {tail:.0f} s after the raid")
    print(f"Memory: {', '.join(f'{size:.0f}' for size in memory)} MB in the raid; {afterwards:.0f} MB after")
    print(
        f"Bot's CPU: {busy - idle:.1f} s in the raid ({(busy - idle) / load.sent * 1_000:.2f} ms "
        f"a message), {rested - busy:.1f} s after"
    )
    return not any(audit.faults().values())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_options(parser, rate=1_000, seconds=60, guilds=50)
    parser.add_argument("--shards", type=int, default=2)
    parser.add_argument("--profile", choices=("full", "lite"))
    options = parser.parse_args()
    with TemporaryDirectory(prefix="chatref-raid-") as folder:
        sys.exit(not asyncio.run(raid(options, Path(folder))))


if __name__ == "__main__":
    main()
