"""Two bot processes, two engine replicas and PostgreSQL on 127.0.0.1, with one replica killed under load.

    python benchmarks/cluster.py --database-url postgresql://chatref@127.0.0.1/scratch

Each bot runs one of two shards against the Discord of raid.py. Afterwards a member of a guild on shard 1
appeals in their DMs, which only shard 0 hears. The run adds guilds and cases to the database, so use a
scratch one. Exits with 1 if anything is lost or doubled, or the appeal does not arrive.
"""

import argparse
import asyncio
import json
import os
import socket
import sys
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

import psutil
from loopback.audit import Audit
from loopback.limits import Weather
from loopback.load import Load, add_options
from loopback.server import Discord
from loopback.stage import enforcing_store, running_bot, settle
from loopback.world import Guild

from chatref.bot.store import Store
from chatref.bot.views.controls import Control
from chatref.engine.config import Config
from chatref.engine.errors import ChatrefError
from chatref.engine.remote import RemoteEngine

SHARDS = REPLICAS = 2
START_SECONDS = 1_800  # A first `full` start downloads and builds the models.
STOP_SECONDS = 60
APPEAL_SECONDS = 90  # A process looks once a minute for what another has left it.


@asynccontextmanager
async def engine_service(profile: str, folder: Path) -> AsyncIterator[tuple[psutil.Popen, str]]:
    """`chatref serve` and its address, once it answers."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = os.environ | {
        "CHATREF_DATA": str(Config.load().data_dir),
        "HF_HOME": os.environ.get("HF_HOME", str(Path.home() / ".cache" / "huggingface")),
        "HOME": str(folder),  # Ray writes a token of its own there.
        "TMPDIR": str(folder),  # The killed replica leaves its files behind.
        "RAY_TMPDIR": gettempdir(),  # A socket's path must be short.
    }
    command = [sys.executable, "-m", "chatref.cli", "serve", "--port", str(port), "--profile", profile]
    command += ["--replicas", str(REPLICAS), "--cpus", "0.5"]
    url, log = f"http://127.0.0.1:{port}", folder / "serve.log"
    with log.open("wb") as file:
        process = psutil.Popen(
            command, env=environment, stdin=asyncio.subprocess.DEVNULL, stdout=file, stderr=file
        )
    remote, deadline = RemoteEngine(url, timeout=10), time.monotonic() + START_SECONDS
    try:
        while True:
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"`chatref serve` did not start:\n{log.read_text()}")
            if "Serving at" in log.read_text():  # By then both replicas are up.
                with suppress(ChatrefError):
                    await asyncio.to_thread(remote.check)
                    break
            await asyncio.sleep(0.5)
        print(f"Engine: {remote.version}, {remote.profile}", flush=True)
        yield process, url
    finally:
        remote.close()
        await asyncio.to_thread(stop, process)


def stop(process: psutil.Popen) -> None:
    with suppress(psutil.NoSuchProcess):
        family = [process, *process.children(recursive=True)]
        process.terminate()
        with suppress(psutil.TimeoutExpired):
            process.wait(STOP_SECONDS)
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()


def replicas(service: psutil.Process) -> list[psutil.Process]:
    found = []
    for child in service.children(recursive=True):
        with suppress(psutil.Error):
            if "ServeReplica" in " ".join(child.cmdline()):
                found.append(child)
    return found


async def kill_a_replica(service: psutil.Process, after: float) -> psutil.Process:
    await asyncio.sleep(after)
    running = replicas(service)
    if len(running) != REPLICAS:
        raise RuntimeError(f"Found {len(running)} replicas.")
    running[0].kill()
    return running[0]


async def appeal_across_shards(discord: Discord, load: Load, store: Store) -> float | None:
    """The seconds until the guild's moderators hear of the appeal, or None if they never do."""
    for line in load.severe:
        cases = await store.cases.about(line.guild.id, line.id) if line.guild.shard(SHARDS) == 1 else []
        if case := next((case for case in cases if case.appealable), None):
            break
    else:
        return None
    posted, started = discord.rest.posted[line.guild.review_channel], time.monotonic()
    discord.submit_in_dm(case.author_id, str(Control.of("appeal", case)), statement="It was a film quote.")
    while time.monotonic() - started < APPEAL_SECONDS:
        await asyncio.sleep(0.5)
        for message in posted:
            if f"Case {case.number} has been appealed" in json.dumps(message.body):
                return message.at - started
    return None


async def run(options: argparse.Namespace, folder: Path) -> bool:
    discord = Discord(Guild.many(options.guilds, options.channels), SHARDS, Weather())
    verdicts = [folder / f"verdicts{shard}.jsonl" for shard in range(SHARDS)]
    async with discord.listening(), enforcing_store(options.database_url, discord.guilds) as store:
        async with engine_service(options.profile, folder) as (service, url), AsyncExitStack() as bots:
            for shard in range(SHARDS):
                overrides = {
                    "bot": {
                        "database_url": options.database_url,
                        "shard_count": SHARDS,
                        "shard_ids": [shard],
                    },
                    "engine": {"url": url},
                }
                await bots.enter_async_context(running_bot(discord.port, overrides, verdicts[shard]))
            load = Load(discord, options)
            await load.greet()
            _, killed = await asyncio.gather(load.run(), kill_a_replica(service, options.seconds / 3))
            await settle(discord, store, options.patience)
            appeal = await appeal_across_shards(discord, load, store)
            await settle(discord, store, options.patience)
            survivors = [replica for replica in replicas(service) if replica != killed]
        audit = await Audit.take(discord, load.said, load.severe, store, *verdicts)

    print(f"Sent: {load.sent:,} messages in {load.seconds:.1f} s over {options.guilds} guilds")
    print(f"Replicas: one killed after {options.seconds / 3:.0f} s; {len(survivors)} running at the end")
    audit.report()
    print("Appeal from shard 0 to shard 1:", "lost" if appeal is None else f"posted after {appeal:.0f} s")
    return appeal is not None and not any(audit.faults().values())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--database-url", required=True)
    parser.add_argument("--profile", choices=("lite", "full"), default="lite", help="Of the replicas.")
    add_options(parser, rate=100, seconds=30, guilds=10)
    options = parser.parse_args()
    with TemporaryDirectory(prefix="chatref-cluster-") as folder:
        sys.exit(not asyncio.run(run(options, Path(folder))))


if __name__ == "__main__":
    main()
