"""A candidate bundle: the base bundle, taught the new labels among replayed base data."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from chatref.engine.bundle import MANIFEST, SCOUT, STATISTICS, checksum
from chatref.engine.config import Config
from chatref.engine.core import Engine
from chatref.training import corpora, counting, mix
from chatref.training.build import calibration_rows, copy_companions, finish, recipe_of
from chatref.training.retraining.lessons import Lessons
from chatref.training.rows import Row, merge_repeats
from chatref.training.scouting import train_scout

_LEARNING_RATE_SHARE = 0.35  # Of the recipe's: these adapters are already trained.
_SCOUT_REPLAY = 30_000
_SCOUT_WEIGHT = 2.0


@dataclass(frozen=True)
class Effort:
    epochs: int = 2
    replay: float = 1.5  # Base rows in each epoch, for each new label.


def build_candidate(
    base: Path, lessons: Lessons, data: Path, out: Path, config: Config, effort: Effort
) -> Engine:
    from chatref.training.finetune import finetune

    recipe = recipe_of(base)
    rng = random.Random(recipe.seed)
    new = merge_repeats(lessons.train)

    def replayed(rows: Sequence[Row], count: float) -> list[Row]:
        return rng.sample(rows, min(round(count), len(rows)))

    old = replayed(mix.draw(recipe.scout.sources, data, recipe.seed, 0), _SCOUT_REPLAY)
    stressed = [replace(row, weight=row.weight * _SCOUT_WEIGHT) for row in new]
    # The penalty now holds the weights near the base scout's, which has already seen the replayed rows.
    scout = recipe.scout.model_copy(update={"iterations": 30, "l2": recipe.scout.l2 * 3})
    train_scout(scout, old + stressed, out / SCOUT, start_from=base / SCOUT)

    for member in recipe.members:
        old = mix.draw(member.sources, data, recipe.seed, member.epochs, english=member.english_rows_only)
        readable = [row for row in new if not member.english_rows_only or mix.may_be_english(row)]
        epochs = [readable + replayed(old, effort.replay * len(new)) for _ in range(effort.epochs)]
        gentle = member.model_copy(update={"learning_rate": member.learning_rate * _LEARNING_RATE_SHARE})
        name = f"{member.name}.safetensors"
        finetune(gentle, epochs, out / name, seed=recipe.seed, start_from=base / name)

    # Counted afresh, so that erased or expired text is in no later memory.
    counting.count([*corpora.load(recipe.statistics, data, "train"), *lessons.train]).save(out / STATISTICS)
    copy_companions(base, out)
    named = recipe.model_copy(update={"name": "retrained"})
    engine = finish(named, out, [*calibration_rows(recipe, data), *lessons.calibration], config)
    # The copied tagger and safeguard too, so that damage to any file keeps the bundle from going live.
    checksums = {path.name: checksum(path) for path in sorted(out.glob("*.safetensors"))}
    manifest = engine.bundle.manifest
    sealed = manifest.model_copy(update={"checksums": checksums | manifest.checksums})
    (out / MANIFEST).write_text(sealed.model_dump_json(indent=2) + "\n")
    return engine
