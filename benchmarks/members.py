"""Which backbone learns most for its cost, and what do the model-written lines add?

    python benchmarks/members.py DATA [--rows 2000] [--backbones NAME...]

Each backbone has one pass over the same rows, drawn from the default recipe's last stage for its first
member, and is measured on rows set aside from training. The first backbone and the scout are also trained
without the written lines.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from chatref.engine.bundle import SCOUT, SHIPPED
from chatref.engine.calibration import log_softmax
from chatref.engine.documents import load_yaml
from chatref.engine.labels import LABELS, MILD, OUTPUTS
from chatref.engine.members.network import load_member, pick_device
from chatref.engine.members.torch_runtime import TorchRuntime
from chatref.engine.scout import Floats, Scout
from chatref.engine.words import words_of
from chatref.training import mix
from chatref.training.build import calibration_rows
from chatref.training.finetune import finetune
from chatref.training.recipe import Lora, Member, Recipe, find_recipe
from chatref.training.rows import Row
from chatref.training.scouting import train_scout

BACKBONES = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "FacebookAI/xlm-roberta-base",
    "FacebookAI/roberta-base",
    "distilbert/distilroberta-base",
)
_WRITTEN = ("written", "frames")
_LORA = Lora(rank=16, alpha=32)


def groups(recipe: Recipe, data: Path) -> dict[str, list[Row]]:
    aside = [row for row in calibration_rows(recipe, data) if row.severe is not None]
    random.Random(0).shuffle(aside)

    def some(source: str, count: int) -> list[Row]:
        return [row for row in aside if row.source == source][:count]

    return {
        "GameTox accuracy": some("gametox", 1200),
        "English": some("dynahate", 400) + some("jigsaw_threats", 50) + some("goemotions", 250),
        "German": some("gahd", 300),
        "written": some("written", 500),
    }


def figures(rows: dict[str, list[Row]], logits: dict[str, Floats]) -> str:
    """Accuracy on GameTox, and elsewhere the average precision for severe or not."""
    found = []
    for name, group in rows.items():
        shares = np.exp(log_softmax(logits[name][:, :OUTPUTS]))
        if group[0].source == "gametox":
            value = np.mean([best in row.allowed for row, best in zip(group, shares.argmax(1), strict=True)])
        else:
            severity = shares[:, len(MILD) : len(LABELS)].sum(1)
            value = average_precision_score([row.severe for row in group], severity)
        found.append(f"{name} {value:.3f}")
    return ", ".join(found)


def try_member(member: Member, rows: Sequence[Row], aside: dict[str, list[Row]], out: Path) -> str:
    started = time.perf_counter()
    finetune(member, [rows], out, seed=0)
    training = time.perf_counter() - started
    runtime = TorchRuntime(*load_member(member.backbone, out, _LORA.alpha / _LORA.rank), pick_device())
    started = time.perf_counter()
    logits = {name: runtime.logits([row.text for row in group]) for name, group in aside.items()}
    rate = sum(map(len, aside.values())) / (time.perf_counter() - started)
    return f"{figures(aside, logits)}; trained in {training:.0f} s; {rate:.0f} messages/s in torch"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder that `chatref data fetch` filled")
    parser.add_argument("--rows", type=int, default=2000)
    parser.add_argument("--backbones", nargs="+", default=BACKBONES)
    arguments = parser.parse_args()
    recipe = load_yaml(Recipe, find_recipe("default"))
    aside, stage = groups(recipe, arguments.data), recipe.members[0].stages[-1]
    # A short run learns little from GameTox's thousands of harmless callouts.
    sources = [s.model_copy(update={"rows": 8000}) if s.name == "gametox" else s for s in stage.sources]
    drawn = mix.draw(sources, arguments.data, recipe.seed, 0)
    random.Random(0).shuffle(drawn)
    trials = [(name, drawn, "") for name in arguments.backbones]
    public = [row for row in drawn if row.source not in _WRITTEN]
    trials.append((arguments.backbones[0], public, " without the written lines"))
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "trial.safetensors"
        for backbone, rows, note in trials:
            settings = {"backbone": backbone, "lora": _LORA, "batch_size": 24, "warmup": 0.1}
            result = try_member(stage.model_copy(update=settings), rows[: arguments.rows], aside, out)
            print(f"{backbone}{note}: {result}", flush=True)
        drawn = mix.draw(recipe.scout.sources, arguments.data, recipe.seed, 0)
        public = [row for row in drawn if row.source not in _WRITTEN]
        train_scout(recipe.scout, public, out)
        for path, note in ((SHIPPED / SCOUT, ""), (out, " without the written lines")):
            scout = Scout.load(path)
            logits = {name: scout.logits([words_of(r.text) for r in group]) for name, group in aside.items()}
            print(f"scout{note}: {figures(aside, logits)}", flush=True)


if __name__ == "__main__":
    main()
