"""Speed, and what it costs, against the same members in plain transformers float32.

python benchmarks/speed.py DATA [--parts throughput parity footprint growth]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import torch

from chatref import Engine, Entry, GuildContext, Request
from chatref.engine.bundle import Bundle
from chatref.engine.config import Config
from chatref.engine.members.network import load_member, pick_device
from chatref.engine.policy import load_ladder
from chatref.training import corpora
from chatref.training.evaluation.outcomes import Outcomes

_BASELINE_MESSAGES = 320
_FOOTPRINT = """
import json, sys, time
started = time.perf_counter()
import psutil
from chatref import Engine
lite = Engine.load(profile="lite")  # The bot keeps it beside `full`.
engine = lite if sys.argv[1] == "lite" else Engine.load(profile="full")
engine.classify("i will find you")
ready = time.perf_counter() - started
texts = json.load(sys.stdin)
started = time.perf_counter()
for at in range(0, len(texts), 32):
    engine.classify_many(texts[at : at + 32])
rate = len(texts) / (time.perf_counter() - started)
resident = psutil.Process().memory_info().rss / 1e6
print(f"start {ready:.1f} s, {resident:.0f} MB, {rate:.0f} messages/s, torch imported: {'torch' in sys.modules}")
"""


def timed(work: Callable[[Sequence[str]], object], texts: Sequence[str], size: int) -> list[float]:
    seconds = []
    for at in range(0, len(texts), size):
        started = time.perf_counter()
        work(texts[at : at + size])
        seconds.append(time.perf_counter() - started)
    return seconds


def baseline(bundle: Bundle) -> Callable[[Sequence[str]], object]:
    device = pick_device()
    members = [load_member(s.backbone, bundle.folder / s.file, s.lora_scale) for s in bundle.manifest.members]

    @torch.inference_mode()
    def both(texts: Sequence[str]) -> object:
        results = []
        for network, tokenizer in members:
            batch = tokenizer(list(texts), padding=True, truncation=True, max_length=64, return_tensors="pt")
            batch = batch.to(device)
            results.append(network.to(device)(batch["input_ids"], batch["attention_mask"]).softmax(-1).cpu())
        return results

    both(["warm up"])
    return both


def cold(engine: Engine) -> Engine:
    """With no score and no word remembered."""
    for member in engine.members:
        member.cache.clear()
    return Engine(Bundle.load(engine.bundle.folder), engine.members, engine.settings)


def throughput(engine: Engine, data: Path) -> None:
    plain = baseline(engine.bundle)
    engine.classify("warm up", thorough=True)
    for name, count in (("gametox", None), ("goemotions", 1000)):
        texts = [row.raw for row in corpora.load(name, data, "test")][:count]
        sample = texts[: _BASELINE_MESSAGES if name == "gametox" else _BASELINE_MESSAGES // 2]
        singly = timed(plain, sample, 1)
        one, batched = len(sample) / sum(singly), len(sample) / sum(timed(plain, sample, 32))
        fast = len(texts) / sum(timed(cold(engine).classify_many, texts, 32))
        latencies = timed(cold(engine).classify_many, texts, 1)
        median, p99 = statistics.median(singly) * 1000, np.percentile(latencies, 99) * 1000
        print(f"{name}: baseline {one:.1f}/s one at a time, {batched:.1f}/s in batches of 32")
        print(
            f"  Chatref in batches of 32: {fast:.0f}/s = {fast / one:.1f} and {fast / batched:.1f} times those"
        )
        print(
            f"  one at a time: {len(texts) / sum(latencies):.0f}/s, p99 {p99:.1f} ms; baseline median {median:.1f} ms"
        )


def parity(engine: Engine, data: Path) -> None:
    config = Config.load()
    exact = Engine.load(config=config.override({"engine": {"runtime": "torch", "device": "cpu"}}))
    whole, ladder = replace(exact.pipeline, early_exit=False), load_ladder(config)
    for name in ("gametox", "hatecheck"):
        rows = corpora.load(name, data, "test")
        fast, slow = Outcomes.of(engine, rows, ladder), Outcomes.of(whole, rows, ladder)
        same = np.mean(np.array(fast.actions) == np.array(slow.actions))
        kept = fast.caught[slow.caught & slow.severe]
        print(
            f"{name}: {same:.2%} of actions as in float32; {kept.sum()} of {len(kept)} correct catches kept"
        )


def footprint(engine: Engine, data: Path) -> None:
    texts = json.dumps([row.raw for row in corpora.load("gametox", data, "test")])
    for profile in ("lite", "full"):
        result = subprocess.check_output([sys.executable, "-c", _FOOTPRINT, profile], input=texts, text=True)
        print(f"{profile}: {result.strip()}")
    with tempfile.TemporaryDirectory() as empty:
        program = (
            "from chatref import Engine; lite = Engine.load(profile='lite'); Engine.load(profile='full')"
        )
        started, peak = time.perf_counter(), 0
        process = psutil.Popen([sys.executable, "-c", program], env=os.environ | {"CHATREF_DATA": empty})
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children())))
            time.sleep(0.05)
        print(
            f"first start: {time.perf_counter() - started:.0f} s after the download, {peak / 1e9:.2f} GB at its peak"
        )


def growth(engine: Engine, data: Path) -> None:
    """On `lite`, where cleaning and the rules are all of the cost."""
    lite = Engine.load(profile="lite")
    texts = [row.raw for row in corpora.load("gametox", data, "test")][:2000]

    def cost(requests: Sequence[Request]) -> float:
        lite.judge(requests)
        started = time.perf_counter()
        lite.judge(requests)
        return (time.perf_counter() - started) * 1000

    for piece in (
        "you should kill that tiger ",
        "a ",
        "*",
        "*a",
        "[",
        "a.",
        "he said '",
        "1",
        "\u0301",
        "kys not ",
    ):
        short, long = (cost([Request((piece * size)[:size])]) for size in (4000, 40_000))
        print(f"{piece!a} repeated to 4,000 and 40,000 characters: {short:.1f} ms, {long:.1f} ms")
    for size in (1000, 10_000):
        guild = GuildContext(entries=tuple(Entry(f"boss number {n}") for n in range(size)))
        print(f"{size} terms: {cost([Request(text, guild) for text in texts]) / len(texts):.3f} ms a message")
    for size in (500, 5000):
        guilds = [GuildContext(entries=(Entry(f"boss{n}"),)) for n in range(size)]
        requests = [Request(texts[n % len(texts)], guilds[n % size]) for n in range(5000)]
        print(f"{size} guilds: {cost(requests) / len(requests):.3f} ms a message")


def main() -> None:
    parts = {part.__name__: part for part in (throughput, parity, footprint, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that `chatref data fetch` filled")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    engine = Engine.load(profile="full")
    print(f"{engine.version} on {pick_device()}, {os.cpu_count()} cores")
    for name in arguments.parts:
        parts[name](engine, arguments.data)


if __name__ == "__main__":
    main()
